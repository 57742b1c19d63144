package conn

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// VacuumFull rewrites a table, and returns how long that locked it. Until it gets the lock, it holds
// the application up for no more than LockTimeout at a time.
func (c *Conn) VacuumFull(ctx context.Context, table model.Name) (locked time.Duration, err error) {
	err = c.RetryOnLockTimeout(ctx, func() error {
		if err := c.cancelAutovacuum(ctx, table); err != nil {
			return err
		}
		// VACUUM runs outside a transaction, so SET LOCAL cannot be used.
		if err := c.Run(ctx, "SET lock_timeout = "+Millis(c.LockTimeout)); err != nil {
			return err
		}
		began := time.Now()
		err := c.Run(ctx, "VACUUM FULL "+table.SQL())
		locked = time.Since(began)
		if c.IsClosed() {
			return err
		}
		return errors.Join(err, c.Run(ctx, "SET lock_timeout = "+Millis(c.LockWait)))
	})
	return locked, err
}

// cancelAutovacuum asks for a lock that stops no writer, and so can wait until PostgreSQL cancels an autovacuum.
func (c *Conn) cancelAutovacuum(ctx context.Context, table model.Name) error {
	return c.Inspect(ctx, func(pgx.Tx) error {
		return c.RunWaiting(ctx, "LOCK TABLE ONLY "+table.SQL()+" IN SHARE UPDATE EXCLUSIVE MODE")
	})
}
