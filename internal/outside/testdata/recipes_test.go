// TestRecipes appends the Go blocks of docs/recipes.md to this file, and runs it.
package recipes

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bwmarrin/snowflake"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/sony/sonyflake"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// emptyDatabase has the page's table and no leases.
func emptyDatabase(t *testing.T, ids ...sqltype.ID) (*sql.DB, *gorm.DB) {
	orm := must(gorm.Open(postgres.Open(os.Getenv("DATABASE_URL"))))
	db := must(orm.DB())
	t.Cleanup(func() { db.Close() })
	must(db.Exec("DROP SCHEMA IF EXISTS snowkey CASCADE; DROP TABLE IF EXISTS posts; " + string(must(os.ReadFile("schema.sql")))))
	insert(db, ids...)
	return db, orm
}

// insert panics on a duplicate.
func insert(db *sql.DB, ids ...sqltype.ID) {
	must(db.Exec("INSERT INTO posts (id, title) SELECT unnest($1::bigint[]), ''", sqltype.Array(ids)))
}

func wantIDs(t *testing.T, posts []Post, want ...sqltype.ID) {
	t.Helper()
	if !slices.EqualFunc(posts, want, func(p Post, id sqltype.ID) bool { return p.ID == id }) {
		t.Errorf("got %v, want the IDs %v", posts, want)
	}
}

func TestPaging(t *testing.T) {
	_, orm := emptyDatabase(t, 3, 10, 1, 200, 7, 99)
	for size := 1; size <= 7; size++ {
		var all, posts []Post
		for next := sqltype.ID(0); len(all) == 0 || next != 0; all = append(all, posts...) {
			var err error
			if posts, next, err = page(orm, next, size); err != nil || len(posts) > size || len(all) > 6 {
				t.Fatalf("size %d: got %v after %v: %v", size, posts, all, err)
			}
		}
		wantIDs(t, all, 200, 99, 10, 7, 3, 1)
	}
}

func TestTimeRanges(t *testing.T) {
	var layout core.Layout
	from := time.Date(2090, 5, 1, 0, 0, 0, 123e6, time.UTC)
	to := from.Add(time.Hour)
	start, end := sqltype.ID(from.Sub(layout.Epoch()).Milliseconds()<<22), sqltype.ID(to.Sub(layout.Epoch()).Milliseconds()<<22)
	db, orm := emptyDatabase(t, start-1, start, end-1, end)
	wantIDs(t, must(madeBetween(orm, layout, from, to)), start, end-1)

	rows, count := must(db.Query(string(must(os.ReadFile("made.sql"))))), 0
	for ; rows.Next(); count++ {
		var (
			id   sqltype.ID
			made time.Time
		)
		if err := rows.Scan(&id, &made); err != nil || !made.Equal(layout.Decode(id).Time) {
			t.Errorf("SQL dates %s at %v, and Decode at %v: %v", id, made, layout.Decode(id).Time, err)
		}
	}
	if count != 4 {
		t.Errorf("got %d rows: %v", count, rows.Err())
	}
}

func TestPgx(t *testing.T) {
	emptyDatabase(t)
	pool := must(pgxpool.New(t.Context(), os.Getenv("DATABASE_URL")))
	gen := must(leaseFromPool(t.Context(), pool))
	ids := must(copyPosts(t.Context(), pool, gen, []string{"a", "b", "c"}))
	wantIDs(t, must(postsByID(t.Context(), pool, ids[1:])), ids[1:]...)
	if err := gen.Close(t.Context()); err != nil {
		t.Error(err)
	}
	pool.Close() // would hang if the lease had kept its connection
}

func bwmarrin(epoch int64, nodeBits, stepBits uint8, node int64) func() sqltype.ID {
	snowflake.Epoch, snowflake.NodeBits, snowflake.StepBits = epoch, nodeBits, stepBits
	old := must(snowflake.NewNode(node))
	return func() sqltype.ID { return sqltype.ID(old.Generate()) }
}

func sony(start time.Time, node uint16) func() sqltype.ID {
	old := must(sonyflake.New(sonyflake.Settings{StartTime: start, MachineID: func() (uint16, error) { return node, nil }}))
	return func() sqltype.ID { return sqltype.ID(must(old.NextID())) }
}

var twitterEpoch = snowflake.Epoch

func TestSideBySide(t *testing.T) {
	const node = 511
	for text, old := range map[string]func() sqltype.ID{
		"twitter": bwmarrin(twitterEpoch, 10, 12, node),
		"epoch=1577808548000,time=42,node=11,seq=10": bwmarrin(1577808548000, 11, 10, node),
		"sonyflake": sony(time.Time{}, node),
		"epoch=1577808548120,tick=10ms,time=39,seq=8,node=16": sony(time.UnixMilli(1577808548129), node),
	} {
		t.Run(text, func(t *testing.T) {
			layout := must(core.ParseLayout(text))
			earliest := time.Now().Add(-layout.Tick() - time.Millisecond)
			if got := layout.Decode(old()); got.Node != node || got.Time.Before(earliest) || time.Until(got.Time) > time.Millisecond {
				t.Errorf("an old ID decodes to %+v at %v", got, time.Now())
			}

			db, _ := emptyDatabase(t)
			gen := must(openBesideOld(t.Context(), db, layout))
			defer gen.Close(t.Context())
			if got := gen.Stats().Node; got <= node {
				t.Errorf("leased node %d", got)
			}
			var ids []sqltype.ID
			for range 5000 {
				ids = append(ids, old(), must(gen.Next(t.Context())))
			}
			insert(db, ids...)
		})
	}
}

func TestOneAfterTheOther(t *testing.T) {
	layout := must(core.ParseLayout("twitter"))
	// An earlier epoch stands in for an old host whose clock is ahead.
	highest := bwmarrin(twitterEpoch-2000, 10, 12, 1023)()
	db, _ := emptyDatabase(t, highest)
	gen := must(openAfterOld(t.Context(), db, layout))
	defer gen.Close(t.Context())
	if id := must(gen.Next(t.Context())); id <= highest {
		t.Errorf("the first ID, %s, is not above the old %s", id, highest)
	}

	if _, err := openAfterOld(t.Context(), db, core.Layout{}); err == nil || !strings.Contains(err.Error(), "check the layout") {
		t.Errorf("with the wrong layout, got error %v", err)
	}
}

func TestPrometheus(t *testing.T) {
	db, _ := emptyDatabase(t)
	gen := must(lease.Open(t.Context(), db))
	defer gen.Close(t.Context())
	registry := prometheus.NewRegistry()
	exportStats(registry, gen)
	must(gen.Next(t.Context()))

	got := map[string]float64{}
	for _, family := range must(registry.Gather()) {
		got[family.GetName()] = family.Metric[0].GetCounter().GetValue() + family.Metric[0].GetGauge().GetValue()
	}
	if len(got) != 4 || got["snowkey_ids_issued_total"] != 1 || got["snowkey_lease_remaining_seconds"] < 30 {
		t.Errorf("got %v", got)
	}
}
