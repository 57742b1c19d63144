package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/install"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// InstallSQL returns the statement that adds snowkey.next_id() and the lease tables.
func InstallSQL(layout string) (string, error) {
	bits, err := run.LayoutBits(layout)
	if err != nil {
		return "", err
	}
	return install.SQL(bits)
}

// isInstalled reports whether InstallSQL's statement has run in the database.
func (s *session) isInstalled(ctx context.Context) (installed bool, err error) {
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		found, err := catalog.ReadInstall(ctx, tx)
		installed = found != nil
		return err
	})
	return installed, err
}
