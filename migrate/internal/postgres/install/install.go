// Package install writes the SQL that adds snowkey.next_id() and the lease tables to a database with
// no migration. It does no I/O.
//
// An install leaves one record: the function snowkey.installed_layout(), which returns the layout's
// text. It is a function, and not a row, so that every role can read it and a dump of the schema
// alone keeps it. Leases and migrations refuse another layout, and a purge keeps next_id, wherever
// that function exists. Its name and its result are a stored format.
package install

import (
	"embed"
	"errors"
	"strings"

	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

//go:embed sql/*.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

// SQL returns the install as one statement, so that it is all or nothing in a transaction or out of one.
func SQL(bits run.Bits) (string, error) {
	leaseTables, leaseErr := lease.Schema("postgres")
	nextID, nextIDErr := trigger.NextID(bits)
	block, err := sqltext.RenderBlock(templates, "install", struct {
		Layout, LeaseTables, NextID string
		LockClass                   int
	}{
		Layout:      bits.Layout,
		LeaseTables: "\n" + leaseTables,
		NextID:      "\n" + strings.Join(nextID, ";\n\n") + ";\n",
		LockClass:   model.LockClass,
	})
	if err := errors.Join(leaseErr, nextIDErr, err); err != nil {
		return "", err
	}
	header := "-- Adds snowkey.next_id() and Snowkey's lease tables. Running it again does nothing.\n" +
		"-- Layout: " + bits.Layout + "\n"
	return header + block + ";\n", nil
}
