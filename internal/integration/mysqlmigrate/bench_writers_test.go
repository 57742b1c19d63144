package mysqlmigrate_test

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/core"
)

// load is writers that share no rows, and what has become of their transactions.
type load struct {
	commits, deadlocks atomic.Int64
	mu                 sync.Mutex
	slowest            time.Duration
}

// run starts writers, which pause between transactions, and returns the function that stops them.
func (l *load) run(b *testing.B, dsn string, writers int, pause time.Duration, newKey func() any) (stop func()) {
	pool := openPool(b, with(b, dsn, func(c *mysql.Config) { c.InterpolateParams = true }))
	pool.SetMaxIdleConns(writers)
	var stopping atomic.Bool
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for ; !stopping.Load(); time.Sleep(pause) {
				began := time.Now()
				err := shopOnce(pool, newKey)
				refusal, _ := errors.AsType[*mysql.MySQLError](err)
				switch {
				case err == nil:
					l.commits.Add(1)
				case refusal != nil && refusal.Number == 1213:
					l.deadlocks.Add(1)
				default:
					b.Error(err)
					return
				}
				l.mu.Lock()
				l.slowest = max(l.slowest, time.Since(began))
				l.mu.Unlock()
			}
		})
	}
	return func() { stopping.Store(true); running.Wait() }
}

// shopOnce is one transaction that reads, inserts, updates, upserts and deletes with a cascade.
func shopOnce(pool *sql.DB, newKey func() any) error {
	tx, err := pool.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback()
	user, kept, dropped, item := newKey(), newKey(), newKey(), newKey()
	for _, statement := range [][]any{
		{"SELECT COUNT(*) FROM users WHERE id = ?", user},
		{"INSERT INTO users (id, email) VALUES (?, ?)", user, uuid.NewString()},
		{"INSERT INTO orders (id, user_id, total) VALUES (?, ?, 1), (?, ?, 2)", kept, user, dropped, user},
		{"INSERT INTO items (id, order_id, quantity) VALUES (?, ?, 1)", item, kept},
		{"UPDATE users SET balance = balance - 1 WHERE id = ?", user},
		{"INSERT INTO orders (id, user_id, total) VALUES (?, ?, 3) ON DUPLICATE KEY UPDATE total = 3", kept, user},
		{"DELETE FROM orders WHERE id = ?", dropped},
	} {
		if _, err := tx.Exec(statement[0].(string), statement[1:]...); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func newUUID() any { return uuid.NewString() }

func newIDs(b *testing.B) func() any {
	gen, err := core.New(7)
	check(b, err)
	return func() any {
		id, err := gen.Next(context.Background())
		if err != nil {
			b.Error(err)
		}
		return int64(id)
	}
}

// BenchmarkWriters counts what a migration does to four writers of each application.
func BenchmarkWriters(b *testing.B) {
	const writers, pause = 4, 20 * time.Millisecond
	for b.Loop() {
		db := store(b, durableServer(b), *benchRows)
		var l load
		stopOld := l.run(b, db.oldDSN(), writers, pause, newUUID)
		db.do(start)
		stopNew := l.run(b, db.newDSN(), writers, pause, newIDs(b))
		db.do(verify)
		stopOld()
		db.do(cutover, finalize)
		stopNew()
		b.ReportMetric(float64(l.commits.Load()), "commits")
		b.ReportMetric(float64(l.deadlocks.Load()), "deadlocks")
		b.ReportMetric(float64(l.slowest.Milliseconds()), "slowest-ms")
	}
}

// BenchmarkTriggers measures the most transactions a second that eight writers get through, in each phase.
func BenchmarkTriggers(b *testing.B) {
	rate := func(dsn string, newKey func() any) float64 {
		const length = 10 * time.Second
		var l load
		stop := l.run(b, dsn, 8, 0, newKey)
		time.Sleep(length)
		stop()
		b.Logf("%d commits, %d deadlocks", l.commits.Load(), l.deadlocks.Load())
		return float64(l.commits.Load()) / length.Seconds()
	}
	for b.Loop() {
		db, newID := store(b, durableServer(b), *benchRows/10), newIDs(b)
		b.ReportMetric(rate(db.oldDSN(), newUUID), "before/s")
		db.do(start)
		b.ReportMetric(rate(db.oldDSN(), newUUID), "old/s")
		b.ReportMetric(rate(db.newDSN(), newID), "new/s")
		db.do(cutover, finalize)
		b.ReportMetric(rate(db.newDSN(), newID), "finalized/s")
	}
}
