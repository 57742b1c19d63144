package lease_test

import (
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
)

// createRole makes a role that may not run DDL, and returns the database as that role.
func (d database) createRole(t *testing.T, role string) database {
	t.Helper()
	if d.driver == "mysql" {
		d.exec(t, "CREATE USER "+role+" IDENTIFIED BY 'secret'", "GRANT SELECT, INSERT, UPDATE ON "+d.name(t)+".* TO "+role)
	} else {
		d.exec(t, "CREATE ROLE "+role+" LOGIN PASSWORD 'secret'")
	}
	return d.edited(t, func(_, user, password, _ *string) { *user, *password = role, "secret" })
}

func (d database) dropRole(t *testing.T, role string) {
	if d.driver == "mysql" {
		d.exec(t, "DROP USER "+role)
	} else {
		d.exec(t, "DROP OWNED BY "+role, "DROP ROLE "+role)
	}
}

// installFor does what the manual asks of an administrator.
func (d database) installFor(t *testing.T, role string) {
	t.Helper()
	schema, err := lease.Schema(d.dialect())
	must(t, err)
	if d.driver == "mysql" {
		d.exec(t, strings.Split(schema, ";\n\n")...)
		return
	}
	d.exec(t, schema, "GRANT USAGE ON SCHEMA snowkey TO "+role,
		"GRANT SELECT, INSERT, UPDATE ON snowkey.lease_format, snowkey.lease_namespaces, snowkey.lease_nodes TO "+role)
}

func TestRoleWithoutDDL(t *testing.T) {
	t.Parallel()
	each(t, serverDrivers, func(t *testing.T, d database) {
		role := d.name(t)
		db := d.createRole(t, role).pool(t)
		t.Cleanup(func() { d.dropRole(t, role) })
		refused(t, db, nil, "snowkey nodes schema "+d.dialect())

		d.installFor(t, role)
		d.installFor(t, role) // which does no harm
		gen := open(t, db, lease.WithTTL(2*time.Second))
		waitForRenewal(t, db)
		must(t, gen.Close(t.Context()))
	})
}

func TestBackupRole(t *testing.T) {
	t.Parallel()
	server := testdb.StartPostgres(t)
	d := database{"pgx", server.DSN()}
	d.exec(t, "CREATE ROLE backup LOGIN")
	open(t, d.pool(t), lease.WithHolder("kept-in-the-dump"))
	dump := func() (string, error) { return server.Command("pg_dump", "--username=backup", "postgres") }
	if out, err := dump(); err == nil || !strings.Contains(out, "permission denied for schema snowkey") {
		t.Errorf("with no grants: %v\n%s", err, out)
	}

	// These are the manual's grants. A migration adds tables and sequences later.
	d.exec(t, "GRANT USAGE ON SCHEMA snowkey TO backup",
		"GRANT SELECT ON ALL TABLES IN SCHEMA snowkey TO backup",
		"GRANT SELECT ON ALL SEQUENCES IN SCHEMA snowkey TO backup")
	if out, err := dump(); err != nil || !strings.Contains(out, "kept-in-the-dump") {
		t.Errorf("with the grants: %v\n%s", err, out)
	}
}
