package migrate_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate"
)

// busyTables is the number of tables in the tree of busy.sql.
const busyTables = 33

// crowd is a load on busy.sql that leaves no quiet moment.
type crowd struct {
	t       testing.TB
	running sync.WaitGroup

	mu      sync.Mutex
	commits int
	slowest time.Duration
}

// join runs work again and again over a connection, until the function that it returns is called.
func (c *crowd) join(app *client, seed int, work func(*pgx.Conn, *rand.Rand) error) (leave func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	random := rand.New(rand.NewPCG(uint64(seed), 14))
	left := make(chan struct{})
	c.running.Go(func() {
		defer close(left)
		for ctx.Err() == nil {
			if err := work(app.conn, random); err != nil {
				c.t.Errorf("client %d: %v", seed, err)
				return
			}
		}
	})
	c.t.Cleanup(c.running.Wait)
	return func() {
		cancel()
		<-left
	}
}

// write returns a transaction of 20 to 200 ms, which adds a row to three tables in a random order and
// updates another. Each writer has rows of its own, so only the migration can make it wait.
func (c *crowd) write(writer int) func(*pgx.Conn, *rand.Rand) error {
	return func(conn *pgx.Conn, random *rand.Rand) error {
		ctx, began := context.Background(), time.Now()
		pause := time.Duration(20+random.IntN(181)) * time.Millisecond / 3
		err := pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			for _, i := range random.Perm(busyTables)[:3] {
				table, parent := i+1, max((i+1)/2, 1)
				_, err := tx.Exec(ctx, fmt.Sprintf(`WITH hit AS (UPDATE t%[1]d SET hits = hits + 1 WHERE n = $1)
					INSERT INTO t%[1]d (parent_id, n) SELECT id, 0 FROM t%[2]d WHERE n = $1 + 100`, table, parent), writer+1)
				if err != nil {
					return err
				}
				time.Sleep(pause)
			}
			return nil
		})
		c.mu.Lock()
		defer c.mu.Unlock()
		c.commits++
		c.slowest = max(c.slowest, time.Since(began))
		return err
	}
}

// report reads two tables for 2 to 5 s, and then rests for as long.
func report(conn *pgx.Conn, random *rand.Rand) error {
	length := 2 + 3*random.Float64()
	table := 2 + random.IntN(busyTables-1)
	_, err := conn.Exec(context.Background(), fmt.Sprintf(
		"SELECT count(*), pg_sleep(%f) FROM t%d c JOIN t%d p ON p.id = c.parent_id", length, table, table/2))
	time.Sleep(time.Duration(length * float64(time.Second)))
	return err
}

// swapUnderLoad cuts busy.sql over and rolls it back under 12 writers and a reporter. Half the writers
// are the new application's until the rollback, when the old one takes their places.
func swapUnderLoad(t testing.TB) (cutoverSeconds, rollbackSeconds float64, slowest time.Duration) {
	db := newDatabase(t, file(t, "busy.sql"))
	schema := db.schema()
	db.do(start)
	c := &crowd{t: t}
	leaves := make([]func(), 12)
	for i := range leaves {
		leaves[i] = c.join(db.app([]string{oldPath, newPath}[i%2]), i, c.write(i))
	}
	c.join(db.app(oldPath), 12, report)

	pieces := 0
	opts := migrate.Options{Progress: func(p migrate.Progress) {
		if strings.HasPrefix(p.Title, "swap table") {
			pieces++
		}
	}}
	cutoverSeconds = seconds(func() { db.doWith(opts, cutover) })
	for i := 1; i < len(leaves); i += 2 {
		leaves[i]()
		leaves[i] = c.join(db.app(oldPath), i, c.write(i))
	}
	rollbackSeconds = seconds(func() { db.doWith(opts, rollback) })
	for _, leave := range leaves {
		leave()
	}

	if pieces == 0 {
		t.Error("the load let the single transaction through both times")
	}
	sameLines(t, "the schema after rollback", db.schema(), schema)
	var tables []string
	for i := range busyTables {
		tables = append(tables, fmt.Sprintf("SELECT n, hits, parent_id FROM t%d", i+1))
	}
	all := " FROM (" + strings.Join(tables, " UNION ALL ") + ") t"
	db.want("SELECT count(parent_id) FILTER (WHERE n = 0)"+all, strconv.Itoa(3*c.commits))
	db.want("SELECT sum(hits)"+all, strconv.Itoa(3*c.commits))
	return cutoverSeconds, rollbackSeconds, c.slowest
}

func TestSwapsGetTheirLocksOnABusyDatabase(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	swapUnderLoad(t)
}

// BenchmarkBusy reports how long each swap takes under load, and the writers' slowest transaction.
func BenchmarkBusy(b *testing.B) {
	for b.Loop() {
		cutoverSeconds, rollbackSeconds, slowest := swapUnderLoad(b)
		b.ReportMetric(cutoverSeconds, "cutover-s")
		b.ReportMetric(rollbackSeconds, "rollback-s")
		b.ReportMetric(float64(slowest.Milliseconds()), "worst-ms")
	}
}
