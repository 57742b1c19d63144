package conn

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// lockName returns the name of the command's lock. Such names are shared by the whole server, and short.
func (c *Conn) lockName() string {
	sum := sha256.Sum256([]byte(c.Database))
	return fmt.Sprintf("'snowkey_migrate_%x'", sum[:16])
}

// ExcludeOtherCommands takes the lock that admits one command, until the connection closes. A killed
// command keeps it until the server has finished its last statement.
func (c *Conn) ExcludeOtherCommands(ctx context.Context) error {
	var locked bool
	if err := c.Scan(ctx, "SELECT GET_LOCK("+c.lockName()+", 2) <=> 1", &locked); err != nil {
		return fmt.Errorf("take the migration's lock: %w", err)
	}
	if locked {
		return nil
	}
	id, err := c.RunningID(ctx)
	if err != nil {
		return err
	}
	return fmt.Errorf("%w, as connection %d: wait for it, or stop it and run this again", run.ErrBusy, id)
}

// RunningID returns the connection of the command that is running, or 0.
func (c *Conn) RunningID(ctx context.Context) (id int, err error) {
	err = c.Scan(ctx, "SELECT COALESCE(IS_USED_LOCK("+c.lockName()+"), 0)", &id)
	return id, err
}
