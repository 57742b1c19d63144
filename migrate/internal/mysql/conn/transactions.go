package conn

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// blocker is a session that seems to be in the way.
type blocker struct {
	id          int
	description string
}

// transaction is one that the application has open.
type transaction struct {
	process
	began, isolation string
	seconds          int64
}

// transactions lists the application's open transactions, the oldest first. MySQL can fail with
// CannotConvert for as long as a statement that holds binary data is running, in any database.
func (c *Conn) transactions(ctx context.Context) ([]transaction, error) {
	// MySQL gives the start in the server's own time zone, and MariaDB in the session's.
	const now = "/*!80000 CONVERT_TZ(NOW(), '+00:00', 'SYSTEM') */ /*M! NOW() */"
	const query = "SELECT trx_mysql_thread_id, trx_started, trx_isolation_level, " +
		"TIMESTAMPDIFF(SECOND, trx_started, " + now + ") FROM information_schema.innodb_trx ORDER BY trx_started"
	all, err := Collect(ctx, c, query, func(t *transaction) []any {
		return []any{&t.id, &t.began, &t.isolation, &t.seconds}
	})
	if err != nil {
		return nil, err
	}
	sessions, err := c.applications(ctx)
	var open []transaction
	for _, t := range all {
		if i := slices.IndexFunc(sessions, func(p process) bool { return p.id == t.id }); i >= 0 {
			t.process = sessions[i]
			open = append(open, t)
		}
	}
	return open, err
}

// oldestTransaction returns the oldest transaction that has been open for at least so long. The
// server does not say who holds a table's lock, so this is a guess.
func (c *Conn) oldestTransaction(ctx context.Context, age time.Duration) (blocker, error) {
	open, err := c.transactions(ctx)
	switch {
	case HasNumber(err, CannotConvert):
		return blocker{}, nil
	case err != nil:
		return blocker{}, fmt.Errorf("look for the session that is in the way: %w", err)
	case len(open) == 0:
		return blocker{}, nil
	case open[0].seconds < int64(age/time.Second):
		return blocker{description: "a stream of short transactions"}, nil
	}
	t := open[0]
	return blocker{int(t.id), fmt.Sprintf("%s%d (%s at %s, in a transaction for %d s)",
		run.MySQLSession, t.id, t.user.String, t.host.String, t.seconds)}, nil
}

// renewalPause lets the server renew its list of transactions, which it does only if nobody has read that
// for a tenth of a second.
func renewalPause() time.Duration { return 150*time.Millisecond + rand.N(300*time.Millisecond) }

// snapshots names the open transactions that keep one view of the database.
func (c *Conn) snapshots(ctx context.Context) ([]string, error) {
	open, err := c.transactions(ctx)
	for wait := c.NewWait(); HasNumber(err, CannotConvert); open, err = c.transactions(ctx) {
		if err := wait.Pause(ctx, renewalPause()); err != nil {
			return nil, err
		}
	}
	var names []string
	for _, t := range open {
		if t.isolation == "REPEATABLE READ" || t.isolation == "SERIALIZABLE" {
			names = append(names, fmt.Sprint(t.id, " ", t.began))
		}
	}
	return names, err
}

// WaitForOpenTransactions returns once the transactions that are open now have ended.
func (c *Conn) WaitForOpenTransactions(ctx context.Context) error {
	older, err := c.snapshots(ctx)
	for wait := c.NewWait(); err == nil && len(older) > 0; {
		if err := wait.Pause(ctx, renewalPause()); err != nil {
			return err
		}
		var open []string
		open, err = c.snapshots(ctx)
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
