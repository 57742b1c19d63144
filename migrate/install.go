package migrate

import (
	"fmt"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres"
)

// InstallSQL returns one statement that adds snowkey.next_id() and the lease tables to a PostgreSQL
// database that needs no migration. Run it with Exec, or put it in a migration file; running it
// again does nothing.
//
// The layout must be that of the application's generators. The statement fails, and changes nothing,
// if the database has leases, a migration or an install in another. Afterwards, leases and migrations
// in another layout are refused.
func InstallSQL(layout core.Layout) (string, error) {
	sql, err := postgres.InstallSQL(layout.String())
	if err != nil {
		return "", fmt.Errorf("install: %w", err)
	}
	return sql, nil
}
