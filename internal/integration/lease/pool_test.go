package lease_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
)

// A gate is a connector for SQLite whose dials can be held up. Like some
// drivers, it ignores the context meanwhile.
type gate struct {
	dsn     string
	shut    sync.RWMutex
	waiting atomic.Int32
}

func (g *gate) Connect(context.Context) (driver.Conn, error) {
	g.waiting.Add(1)
	defer g.waiting.Add(-1)
	g.shut.RLock()
	defer g.shut.RUnlock()
	return g.Driver().Open(g.dsn)
}

func (*gate) Driver() driver.Driver { return new(sqlite.Driver) }

// fullPool returns a pool in which the application has taken every connection.
func fullPool(t *testing.T, limit int) (*sql.DB, *gate) {
	g := &gate{dsn: testdb.SQLite(t)}
	db := sql.OpenDB(g)
	t.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(limit)
	for range limit {
		c, err := db.Conn(t.Context())
		must(t, err)
		t.Cleanup(func() { _ = c.Close() })
	}
	return db, g
}

func wantLimit(t *testing.T, db *sql.DB, want int) {
	t.Helper()
	if got := db.Stats().MaxOpenConnections; got != want {
		t.Errorf("the pool's limit is %d, want %d", got, want)
	}
}

func TestEveryLeaseGetsThroughAFullPool(t *testing.T) {
	db, _ := fullPool(t, 4)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			gen, err := lease.Open(t.Context(), db)
			if err != nil {
				t.Error(err)
				return
			}
			t.Cleanup(func() { _ = gen.Close(context.Background()) })
		})
	}
	wg.Wait()
	wantLimit(t, db, 4)
}

func TestLimitIsTheApplicationsDuringASlowDial(t *testing.T) {
	db, g := fullPool(t, 2)
	g.shut.Lock()
	letThrough := sync.OnceFunc(g.shut.Unlock)
	defer letThrough()
	opened := make(chan *core.Generator, 1)
	go func() {
		gen, _ := lease.Open(t.Context(), db)
		opened <- gen
	}()
	eventually(t, "the lease dials under the application's limit", func() bool {
		return g.waiting.Load() == 1 && db.Stats().MaxOpenConnections == 2 && len(opened) == 0
	})
	db.SetMaxOpenConns(3)
	letThrough()
	gen := <-opened
	if gen == nil {
		t.Fatal("Open failed")
	}
	must(t, gen.Close(t.Context()))
	wantLimit(t, db, 3)
}

func TestListingLeavesTheLimitAlone(t *testing.T) {
	db, g := fullPool(t, 2)
	g.shut.Lock()
	defer g.shut.Unlock()
	var wg sync.WaitGroup
	for i := range 4 {
		wg.Go(func() {
			time.Sleep(time.Duration(i) * 20 * time.Millisecond)
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
			defer cancel()
			_, _ = lease.Nodes(ctx, db) // which waits its turn, in vain
		})
	}
	wg.Wait()
	wantLimit(t, db, 2)
	if n := g.waiting.Load(); n != 0 {
		t.Errorf("%d connections beyond the limit", n)
	}
}
