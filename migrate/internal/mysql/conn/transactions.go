package conn

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// blocker is a session that seems to be in the way.
type blocker struct {
	id          int
	description string
}

// isApplication returns the test that p, a row of the process list, is another session in one of the two databases.
func (c *Conn) isApplication() string {
	return fmt.Sprintf("p.id <> %d AND p.db IN (%s, %s)",
		c.id, model.Literal(c.Database), model.Literal(c.BigintDatabase()))
}

// fromTransactions selects the open transactions of those sessions.
func (c *Conn) fromTransactions() string {
	return " FROM information_schema.innodb_trx t " +
		"JOIN information_schema.processlist p ON p.id = t.trx_mysql_thread_id WHERE " + c.isApplication()
}

// oldestTransaction returns the oldest transaction that has been open for at least so long. The
// server does not say who holds a table's lock, so this is a guess.
func (c *Conn) oldestTransaction(ctx context.Context, age time.Duration) (blocker, error) {
	var b blocker
	var user, host string
	var open int64
	// MySQL gives the start in the server's own time zone, and MariaDB in the session's.
	const now = "/*!80000 CONVERT_TZ(NOW(), '+00:00', 'SYSTEM') */ /*M! NOW() */"
	query := "SELECT p.id, p.user, p.host, TIMESTAMPDIFF(SECOND, t.trx_started, " + now + ")" + c.fromTransactions() +
		" ORDER BY t.trx_started LIMIT 1"
	err := c.Scan(ctx, query, &b.id, &user, &host, &open)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return blocker{}, nil
	case err != nil:
		return blocker{}, fmt.Errorf("look for the session that is in the way: %w", err)
	case open < int64(age/time.Second):
		return blocker{description: "a stream of short transactions"}, nil
	}
	b.description = fmt.Sprintf("%s%d (%s at %s, in a transaction for %d s)", run.MySQLSession, b.id, user, host, open)
	return b, nil
}

// WaitForOpenTransactions returns once the transactions that are open now have ended.
func (c *Conn) WaitForOpenTransactions(ctx context.Context) error {
	query := "SELECT CONCAT(p.id, ' ', t.trx_started)" + c.fromTransactions() +
		" AND t.trx_isolation_level IN ('REPEATABLE READ', 'SERIALIZABLE')"
	older, err := c.Texts(ctx, query)
	for wait := c.NewWait(); err == nil && len(older) > 0; {
		// The server renews this list only if nobody has read it for a tenth of a second.
		if err := wait.Pause(ctx, 150*time.Millisecond+rand.N(300*time.Millisecond)); err != nil {
			return err
		}
		var open []string
		open, err = c.Texts(ctx, query)
		older = slices.DeleteFunc(older, func(t string) bool { return !slices.Contains(open, t) })
	}
	return err
}

// InSnapshot runs queries that all see the database as it was at one moment.
func (c *Conn) InSnapshot(ctx context.Context, queries func() error) error {
	err := c.Run(ctx, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "START TRANSACTION WITH CONSISTENT SNAPSHOT")
	if err != nil {
		return err
	}
	if err := queries(); err != nil {
		return err
	}
	return c.Run(ctx, "ROLLBACK")
}
