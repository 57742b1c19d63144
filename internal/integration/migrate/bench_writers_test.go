package migrate_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/core"
)

// writers is an application with eight connections. It sends its keys as text, whatever their type,
// so that the client's share of the work is the same in both shapes.
type writers struct {
	conns  []*client
	users  []string
	newKey func() (string, error)
}

func (db *database) writers(path string) *writers {
	w := &writers{newKey: func() (string, error) { return uuid.NewString(), nil }}
	if path == newPath {
		gen, err := core.New(1)
		check(db.t, err)
		w.newKey = func() (string, error) {
			id, err := gen.Next(db.t.Context())
			return id.String(), err
		}
	}
	for range 8 {
		w.conns = append(w.conns, db.app(path))
	}
	w.users = w.conns[0].texts("SELECT id FROM users")
	return w
}

type transaction = func(*writers, context.Context, *pgx.Conn) error

func (w *writers) insert(ctx context.Context, conn *pgx.Conn, sql, parent string) (key string, err error) {
	if key, err = w.newKey(); err == nil {
		_, err = conn.Exec(ctx, sql, key, parent)
	}
	return key, err
}

const insertOrder = "INSERT INTO orders (id, user_id) VALUES ($1, $2)"

// shop is the usual transaction: it reads a user, adds an order with an item, and updates the user.
func (w *writers) shop(ctx context.Context, conn *pgx.Conn) error {
	user, order := w.users[rand.IntN(len(w.users))], ""
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "SELECT name FROM users WHERE id = $1", user)
		if err == nil {
			order, err = w.insert(ctx, conn, insertOrder, user)
		}
		if err == nil {
			_, err = w.insert(ctx, conn, "INSERT INTO items (id, order_id) VALUES ($1, $2)", order)
		}
		if err == nil {
			_, err = tx.Exec(ctx, "UPDATE users SET visits = visits + 1 WHERE id = $1", user)
		}
		return err
	})
}

// order does nothing but insert, which is the worst case for the triggers.
func (w *writers) order(ctx context.Context, conn *pgx.Conn) error {
	_, err := w.insert(ctx, conn, insertOrder, w.users[rand.IntN(len(w.users))])
	return err
}

// load runs the writers, each pausing between transactions, for as long as during takes.
func (w *writers) load(work transaction, pause time.Duration, during func()) (perSecond float64, worst time.Duration) {
	var stopping atomic.Bool
	var commits atomic.Int64
	var running sync.WaitGroup
	worsts := make([]time.Duration, len(w.conns))
	took := seconds(func() {
		for i, c := range w.conns {
			running.Go(func() {
				for ; !stopping.Load(); time.Sleep(pause) {
					began := time.Now()
					if err := work(w, context.Background(), c.conn); err != nil {
						c.t.Error(err)
						return
					}
					worsts[i] = max(worsts[i], time.Since(began))
					commits.Add(1)
				}
			})
		}
		defer running.Wait()
		defer stopping.Store(true)
		during()
	})
	return float64(commits.Load()) / took, slices.Max(worsts)
}

// BenchmarkWriters reports the slowest transaction of writers that run through start and cutover,
// and of the same writers for about as long beforehand.
func BenchmarkWriters(b *testing.B) {
	for b.Loop() {
		db := store(b, *benchRows)
		app := db.writers(oldPath)
		_, floor := app.load((*writers).shop, 10*time.Millisecond, func() { time.Sleep(30 * time.Second) })
		db.admin.exec("CHECKPOINT")
		rate, worst := app.load((*writers).shop, 10*time.Millisecond, func() { db.do(prepare, start, cutover) })
		b.ReportMetric(float64(floor.Milliseconds()), "worst-before-ms")
		b.ReportMetric(rate, "tx/s")
		b.ReportMetric(float64(worst.Milliseconds()), "worst-ms")
	}
}

// BenchmarkTriggers compares the peak write throughput of each application, before and after the
// cutover, with that on untouched tables.
func BenchmarkTriggers(b *testing.B) {
	for b.Loop() {
		plain, both := store(b, *benchRows), store(b, *benchRows)
		measure := func(phase string) {
			both.exec("VACUUM users, orders, items")
			both.admin.exec("CHECKPOINT")
			apps := []*writers{plain.writers(oldPath), both.writers(oldPath), both.writers(newPath)}
			compareRates(b, phase+"-mixed", (*writers).shop, apps)
			compareRates(b, phase+"-inserts", (*writers).order, apps)
		}
		both.do(start)
		measure("started")
		both.do(cutover)
		measure("cut-over")
	}
}

// compareRates gives the applications many short turns, so that the machine's drift reaches all alike.
// Their connections stay open and are warmed first, as a pool's are.
func compareRates(b *testing.B, name string, work transaction, apps []*writers) {
	const rounds = 50
	for _, app := range apps {
		app.load(work, 0, func() { time.Sleep(time.Second) })
	}
	rates := make([]float64, len(apps))
	for range rounds {
		for i, app := range apps {
			rate, _ := app.load(work, 0, func() { time.Sleep(150 * time.Millisecond) })
			rates[i] += rate / rounds
		}
	}
	b.ReportMetric(rates[0], name+"-tx/s")
	b.ReportMetric(100*(1-rates[1]/rates[0]), name+"-old-cost-%")
	b.ReportMetric(100*(1-rates[2]/rates[0]), name+"-new-cost-%")
}
