package migrate_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

// realSize asks PostgreSQL for the size of the tables in public, and of the map.
func (db *database) realSize() migrate.Size {
	db.t.Helper()
	var s migrate.Size
	check(db.t, db.conn.QueryRow(db.t.Context(), `
		SELECT sum(pg_table_size(oid)), sum(pg_indexes_size(oid)),
			coalesce(pg_total_relation_size(to_regclass('snowkey.map')), 0)
		FROM pg_class WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace`).Scan(&s.Rows, &s.Indexes, &s.Map))
	s.Total = s.Rows + s.Indexes + s.Map
	return s
}

// sizePair is an estimate in bytes, and what it came to.
type sizePair struct {
	name            string
	estimated, real int64
}

func (p sizePair) offBy() float64 { return float64(p.estimated)/float64(p.real) - 1 }

func (p sizePair) String() string {
	return fmt.Sprintf("%s: estimated %.1f MB, real %.1f MB, %+.1f%%",
		p.name, float64(p.estimated)/1e6, float64(p.real)/1e6, 100*p.offBy())
}

// sizeInEachState goes through a migration and retires. One database cannot show each flag alone,
// so forgetFirst chooses one.
func (db *database) sizeInEachState(forgetFirst bool) []sizePair {
	db.t.Helper()
	sizes := db.plan(none).Sizes
	var pairs []sizePair
	note := func(name string, estimated migrate.Size) {
		pairs = append(pairs, sizePair{name, estimated.Total, db.realSize().Total})
	}
	note("today", sizes.Today)
	pairs = append(pairs, sizePair{"peak", sizes.Peak.Total, db.migrateAndFindPeak()})
	note("finalized", sizes.Finalized)
	db.do(retiring(migrate.RetireOptions{}))
	note("retired", sizes.Retired)
	if forgetFirst {
		db.do(retiring(migrate.RetireOptions{Forget: true}))
		note("retired-forget", sizes.RetiredForget)
	}

	before := db.status().Size
	db.do(retiring(migrate.RetireOptions{Forget: forgetFirst, Rewrite: true}))
	pairs = append(pairs, sizePair{"reclaimable", before.Reclaimable, before.Total - db.realSize().Total})
	if !forgetFirst {
		note("retired-rewrite", sizes.RetiredRewrite)
		db.do(retiring(migrate.RetireOptions{Forget: true, Rewrite: true}))
	}
	note("retired-forget-rewrite", sizes.RetiredForgetRewrite)
	return pairs
}

// migrateAndFindPeak watches finalize too, which builds indexes on partitions before it drops any.
func (db *database) migrateAndFindPeak() int64 {
	db.do(start)
	peak := db.realSize().Total
	db.do(cutover)
	watch := func(migrate.Progress) { peak = max(peak, db.status().Size.Total) }
	db.doWith(migrate.Options{Progress: watch}, finalize)
	return peak
}

func checkEstimates(t *testing.T, pairs []sizePair) {
	t.Helper()
	for _, pair := range pairs {
		t.Log(pair)
		if math.Abs(pair.offBy()) > 0.25 {
			t.Errorf("the estimate %q is off by more than 25%%", pair.name)
		}
	}
}

func storeSchema(t testing.TB, rows int) string {
	return strings.ReplaceAll(file(t, "store.sql"), "{users}", strconv.Itoa(rows/10))
}

// bornBigint returns the store with bigint keys from the first. Its indexes are freshly built.
func bornBigint(t testing.TB, rows int) string {
	schema := regexp.MustCompile(`md5\('.' \|\| (.*?)\)::uuid`).ReplaceAllString(storeSchema(t, rows), "$1")
	return strings.NewReplacer(" DEFAULT gen_random_uuid()", "", " uuid ", " bigint ").Replace(schema)
}

// quietServer has no autovacuum, which would analyze tables, and no transactions of other tests,
// which would keep the backfill from using its pages again.
func quietServer(t testing.TB) *testdb.Server { return testdb.StartPostgres(t, "autovacuum=off") }

func newDatabaseOn(t testing.TB, server *testdb.Server, setup ...string) *database {
	t.Helper()
	dsn, err := url.Parse(server.DSN())
	check(t, err)
	dsn.Path = "sized_" + strings.ToLower(rand.Text())
	connect(t, server.DSN()).exec("CREATE DATABASE " + dsn.Path)
	return openDatabase(t, dsn.String(), setup...)
}

func TestSizeEstimates(t *testing.T) {
	t.Parallel()
	const rows = 30_000
	server := quietServer(t)
	born := newDatabaseOn(t, server, bornBigint(t, rows))
	born.exec("VACUUM")
	for name, statistics := range map[string]string{"analyzed": "ANALYZE", "never analyzed": ""} {
		t.Run(name, func(t *testing.T) {
			db := newDatabaseOn(t, server, storeSchema(t, rows), statistics)
			checkEstimates(t, db.sizeInEachState(name == "analyzed"))
			if got, want := db.realSize().Total, born.realSize().Total; float64(got) > 1.05*float64(want) {
				t.Errorf("with both flags it takes %d bytes, and born with bigint keys %d", got, want)
			}
			if left := db.status().Size.Reclaimable; left != 0 {
				t.Errorf("after a rewrite, another would free %d bytes", left)
			}
		})
	}
	for _, name := range []string{"size_text.sql", "size_partitions.sql", "size_wide.sql"} {
		t.Run(name, func(t *testing.T) {
			checkEstimates(t, newDatabaseOn(t, server, file(t, name)).sizeInEachState(false))
		})
	}
	t.Run("the map of an earlier attempt counts once", func(t *testing.T) {
		db := newDatabaseOn(t, server, storeSchema(t, 5000))
		db.do(start, rollback)
		plan := db.plan(none)
		if got, want := plan.Sizes.Today, db.realSize(); got != want || plan.Sizes.Peak.Map != want.Map {
			t.Errorf("today is %+v and the peak %+v; want %+v, and the same map", got, plan.Sizes.Peak, want)
		}
		if want := plan.Sizes.Peak.Total - plan.Sizes.Today.Total; plan.ExtraBytes != want || want <= 0 {
			t.Errorf("ExtraBytes is %d; want %d, above zero", plan.ExtraBytes, want)
		}
	})
}

// patientStatus fails if status waits for a lock at all, since it would then outlast its context.
func (db *database) patientStatus() *migrate.Status {
	db.t.Helper()
	ctx, cancel := context.WithTimeout(db.t.Context(), time.Minute)
	defer cancel()
	status, err := db.migrator(migrate.Options{LockTimeout: time.Hour, LockWait: time.Hour}).Status(ctx)
	check(db.t, err)
	return status
}

func TestStatusShowsTheRealSize(t *testing.T) {
	t.Parallel()
	db := newDatabaseOn(t, quietServer(t), storeSchema(t, 5000), "ANALYZE")
	if size := db.status().Size; size != nil {
		t.Errorf("with no plan, the size is %+v", size)
	}
	holder := connect(t, db.dsn)
	for _, next := range []step{prepare, start, cutover, finalize} {
		db.do(next)
		status, want := db.status(), db.realSize()
		isFinal := status.Phase == migrate.Finalized
		if got := status.Size; got.Size != want || got.Approximate || (got.Reclaimable > 0) != isFinal {
			t.Errorf("%s: the size is %+v; want %+v", status.Phase, got, want)
		}
		for _, lock := range []string{"LOCK items", "REINDEX INDEX users_name_key"} {
			holder.exec("BEGIN; " + lock)
			if got := db.patientStatus().Size; !got.Approximate || got.Total < want.Total/2 {
				t.Errorf("%s, behind %s: the size is %+v; want about %+v", status.Phase, lock, got, want)
			}
			holder.exec("ROLLBACK")
		}
	}

	db.exec("DROP TABLE items; ALTER TABLE orders RENAME TO sales; CREATE VIEW orders AS TABLE sales")
	got := db.status().Size
	slices.Sort(got.Missing)
	if !slices.Equal(got.Missing, []string{"public.items", "public.orders"}) {
		t.Errorf("the missing tables are %q", got.Missing)
	}
	db.want("SELECT pg_total_relation_size('users')", fmt.Sprint(got.Rows+got.Indexes))
}

func TestStatusCountsEarlierMigrations(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE a (id uuid PRIMARY KEY); CREATE TABLE b (id uuid PRIMARY KEY)")
	db.doWith(migrate.Options{Tables: []string{"a"}}, run)
	db.doWith(migrate.Options{Tables: []string{"b"}}, run)
	if got, want := db.status().Size.Size, db.realSize(); got != want {
		t.Errorf("the size is %+v; want %+v", got, want)
	}
}

// A lock on a table's TOAST alone is one that status does not look for.
func TestStatusGivesUpOnALockThatItDidNotForesee(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, storeSchema(t, 100))
	db.do(prepare)
	toast := db.text("SELECT reltoastrelid::regclass FROM pg_class WHERE oid = 'items'::regclass")
	db.admin.exec("BEGIN; REINDEX TABLE " + toast)
	defer db.admin.exec("ROLLBACK")
	if got := db.status().Size; !got.Approximate || got.Total == 0 {
		t.Errorf("the size is %+v", got)
	}
}

func TestStatusDoesNotWaitInTheMiddleOfACommand(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, storeSchema(t, 100))
	holder := connect(t, db.dsn)
	seen := map[migrate.Phase]bool{}
	title := ""
	look := func(p migrate.Progress) {
		isWanted := strings.HasPrefix(p.Title, "fill") || strings.Contains(p.Title, "foreign key")
		if p.Title == title || !isWanted {
			return
		}
		title = p.Title
		holder.exec("BEGIN; LOCK users, orders, items, snowkey.map")
		seen[db.patientStatus().Phase] = true
		holder.exec("ROLLBACK")
	}
	db.doWith(migrate.Options{Progress: look}, start, cutover)
	if !seen[migrate.Starting] || !seen[migrate.CuttingOver] {
		t.Errorf("status was asked only in %v", seen)
	}
}
