package migrate_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/migrate"
)

// ledger is what the writers have committed: each order's user, and the tally that they share.
type ledger struct {
	mu     sync.Mutex
	owners map[string]string
	tally  int
}

// lines returns the orders as orderOwners does.
func (l *ledger) lines() []string {
	var lines []string
	for order, user := range l.owners {
		lines = append(lines, order+":"+user)
	}
	return lines
}

func (db *database) orderOwners() []string {
	return db.texts("SELECT o.name || ':' || u.name FROM orders o JOIN users u ON u.id = o.user_id")
}

// newIDs returns the new application's source of keys.
func newIDs(t testing.TB) func() int64 {
	gen, err := core.New(7)
	check(t, err)
	return func() int64 {
		id, err := gen.Next(context.Background())
		if err != nil {
			t.Error(err)
		}
		return int64(id)
	}
}

// writer is an application of one shape. It keeps its connection and its prepared statements throughout.
type writer[K any] struct {
	t       testing.TB
	conn    *pgx.Conn
	name    string
	newKey  func() K
	ledger  *ledger
	random  *rand.Rand
	commits atomic.Int64
	stop    func()
}

func startWriter[K any](c *client, name string, l *ledger, newKey func() K) *writer[K] {
	w := &writer[K]{
		t:      c.t,
		conn:   c.conn,
		name:   name,
		newKey: newKey,
		ledger: l,
		random: rand.New(rand.NewPCG(1, uint64(len(name)))),
	}
	var stopping atomic.Bool
	var running sync.WaitGroup
	running.Go(func() {
		for !stopping.Load() {
			if err := w.transaction(context.Background()); err != nil {
				w.t.Errorf("%s, transaction %d: %v", name, w.commits.Load(), err)
				w.commits.Store(1 << 40) // so that nobody waits for more
				return
			}
			w.commits.Add(1)
			time.Sleep(time.Millisecond)
		}
	})
	w.stop = func() { stopping.Store(true); running.Wait() }
	c.t.Cleanup(w.stop)
	return w
}

// transaction adds a user with two orders, moves one order to a user whom anyone wrote, and now
// and then deletes the new user, which cascades.
func (w *writer[K]) transaction(ctx context.Context) error {
	name, user, kept, moved := fmt.Sprint(w.name, w.commits.Load()), w.newKey(), w.newKey(), w.newKey()
	remove := w.random.IntN(4) == 0
	var heir K
	var heirName string
	err := pgx.BeginFunc(ctx, w.conn, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, "SELECT id, name FROM users WHERE name >= $1 ORDER BY name LIMIT 1",
			[]string{"new", "old", "u1", "u5"}[w.random.IntN(4)]).Scan(&heir, &heirName)
		exec := func(sql string, args ...any) {
			if err == nil {
				_, err = tx.Exec(ctx, sql, args...)
			}
		}
		exec("INSERT INTO users (id, name) VALUES ($1, $2)", user, name)
		exec("INSERT INTO orders (id, user_id, name) VALUES ($1, $3, $4 || ' kept'), ($2, $3, $4 || ' moved')",
			kept, moved, user, name)
		exec("SELECT * FROM orders WHERE id = $1", kept)
		exec("UPDATE orders SET user_id = $1 WHERE id = $2", heir, moved)
		if remove {
			exec("DELETE FROM users WHERE id = $1", user)
		}
		exec("SELECT * FROM order_counts WHERE name = $1", heirName)
		exec(`INSERT INTO tallies (user_id, day) VALUES ($1, 1)
			ON CONFLICT (user_id, day) DO UPDATE SET n = tallies.n + 1`, heir)
		return err
	})
	if err != nil {
		return err
	}
	w.ledger.mu.Lock()
	defer w.ledger.mu.Unlock()
	w.ledger.tally++
	if w.ledger.owners[name+" moved"] = heirName; !remove {
		w.ledger.owners[name+" kept"] = name
	}
	return nil
}

// works returns once the writer has committed a few more transactions.
func (w *writer[K]) works() {
	for target := w.commits.Load() + 5; w.commits.Load() < target && !w.t.Failed(); {
		time.Sleep(time.Millisecond)
	}
}

func TestWritersNeverFailOrLoseARow(t *testing.T) {
	db := newDatabase(t, file(t, "shop.sql"),
		"INSERT INTO orders (user_id, name) SELECT md5('u' || 1 + n % 20)::uuid, 'bulk' || n FROM generate_series(1, 3000) n")
	l := &ledger{owners: map[string]string{}}
	want, schema, newID := db.orderOwners(), db.schema(), newIDs(t)
	// A loaded test machine can take longer than the default to finish one transaction.
	opts := migrate.Options{LockTimeout: 250 * time.Millisecond}

	db.doWith(opts, prepare)
	old := startWriter(db.app(oldPath), "old", l, uuid.New)
	old.works()
	db.doWith(opts, start)
	first := startWriter(db.app(newPath), "new a", l, newID)
	first.works()
	db.doWith(opts, verify, cutover)
	first.works()
	old.works()
	first.stop()
	const ids = "SELECT name || ':' || id FROM orders WHERE name ~ '^(new a|bulk|old[0-4] )'"
	seen := db.texts(ids)
	db.doWith(opts, rollback)
	old.works()
	sameLines(t, "the schema after rollback", db.schema(), schema)

	db.doWith(opts, prepare, start)
	second := startWriter(db.app(newPath), "new b", l, newID)
	second.works()
	db.doWith(opts, cutover)
	old.works()
	old.stop()
	db.doWith(opts, finalize)
	second.works()
	second.stop()

	sameLines(t, "the orders with their users", db.orderOwners(), append(want, l.lines()...))
	sameLines(t, "the IDs of the second attempt", db.texts(ids), seen)
	db.want("SELECT sum(n) FROM tallies WHERE day = 1", fmt.Sprint(l.tally))
	db.want("SELECT count(*) FROM users WHERE updated_at > '2021-01-01'", "0")
	t.Logf("transactions: %d old, %d and %d new", old.commits.Load(), first.commits.Load(), second.commits.Load())
}
