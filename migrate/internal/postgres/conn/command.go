package conn

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// commandLock is the second half of the advisory lock that admits one command at a time.
const commandLock = 1

// ExcludeOtherCommands takes the lock that admits one command, until the connection closes.
func (c *Conn) ExcludeOtherCommands(ctx context.Context) error {
	// The server needs a moment to notice that a killed command is gone.
	deadline := time.Now().Add(2 * time.Second)
	for {
		var locked bool
		err := c.QueryRow(ctx, "SELECT pg_try_advisory_lock($1, $2)", model.LockClass, commandLock).Scan(&locked)
		if err != nil {
			return fmt.Errorf("take the migration's lock: %w", err)
		}
		if locked {
			return nil
		}
		if time.Now().After(deadline) {
			pid, err := c.RunningPID(ctx)
			busy := fmt.Errorf("%w, as backend %d: wait for it, or stop it and run this again", run.ErrBusy, pid)
			return errors.Join(busy, err)
		}
		if err := run.Sleep(ctx, 20*time.Millisecond); err != nil {
			return err
		}
	}
}

// RunningPID returns the backend of the command that is running, or 0.
func (c *Conn) RunningPID(ctx context.Context) (pid int, err error) {
	err = c.QueryRow(ctx, `SELECT coalesce(max(pid), 0) FROM pg_locks
		WHERE locktype = 'advisory' AND granted AND (classid::bigint, objid::bigint, objsubid) = ($1, $2, 2)
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
		model.LockClass, commandLock).Scan(&pid)
	return pid, err
}
