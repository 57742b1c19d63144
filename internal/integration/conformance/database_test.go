package conformance_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

// setup says what a test's database holds. Equal setups give equal rows.
type setup struct {
	schema *schema
	seed   int
	// Each writer begins with about so many rows in each table.
	writerCount, rows int
}

// database is a backend with tables, rows and writers.
type database struct {
	backend
	setup
	t       *testing.T
	options migrate.Options
	writers []*writer
	// idle never writes again after its first rows, so the others can refer to those.
	idle      *writer
	generator *core.Generator
	tally     tally
	// isLive is set while the writers keep writing.
	isLive bool
	// isCuttingOver is set from the moment when the old application's writes may be refused.
	isCuttingOver atomic.Bool
}

func newDatabase(t *testing.T, open opener, s setup) *database {
	t.Helper()
	generator, err := core.New(1)
	check(t, err)
	db := &database{backend: open(t, s.seed), setup: s, t: t, options: s.schema.decisions(), generator: generator}
	db.create(s.schema)
	db.tally.begin("the setup")
	for i := range s.writerCount + 1 {
		a := db.connectApp(oldShape)
		w := &writer{
			database: db, number: int64(i), random: rand.New(rand.NewPCG(uint64(s.seed), uint64(i))),
			app: a, apps: map[shape]*app{oldShape: a}, record: record{},
		}
		check(t, w.fill())
		if i == 0 {
			db.idle = w
		} else {
			db.writers = append(db.writers, w)
		}
	}
	return db
}

func (db *database) newID() int64 {
	id, err := db.generator.Next(db.t.Context())
	if err != nil {
		db.t.Error(err)
	}
	return int64(id)
}

// stopIfFailed ends the test once a writer has failed it, since its record is then in doubt.
func (db *database) stopIfFailed() {
	if db.t.Failed() {
		db.t.FailNow()
	}
}

func (db *database) do(commands ...command) {
	db.t.Helper()
	db.doWith(db.options, commands...)
}

func (db *database) doWith(opts migrate.Options, commands ...command) {
	db.t.Helper()
	for _, c := range commands {
		check(db.t, c(db.migrator(opts), db.t.Context()))
		db.stopIfFailed()
	}
}

func (db *database) status() *migrate.Status {
	db.t.Helper()
	status, err := db.migrator(db.options).Status(db.t.Context())
	check(db.t, err)
	return status
}

// pairs is the map, in both directions.
type pairs struct {
	ids   map[uuid.UUID]int64
	uuids map[int64]uuid.UUID
}

func (db *database) pairs() pairs {
	db.t.Helper()
	m, last := pairs{map[uuid.UUID]int64{}, map[int64]uuid.UUID{}}, sqltype.ID(0)
	check(db.t, db.migrator(db.options).Map(db.t.Context(), func(text string, id sqltype.ID) error {
		u, err := uuid.Parse(text)
		if id <= last || m.ids[u] != 0 {
			db.t.Errorf("the map has %s with %d after the ID %d, and had it with %d", text, id, last, m.ids[u])
		}
		m.ids[u], m.uuids[int64(id)], last = int64(id), u, id
		return err
	}))
	return m
}

// reopen expects the old application's writes to succeed again. The writers must be at rest.
func (db *database) reopen() {
	db.isCuttingOver.Store(false)
	for _, w := range db.writers {
		w.isShutOut = false
	}
}

// learn lets every record be compared with either shape. The writers must be at rest.
func (db *database) learn() {
	db.t.Helper()
	m := db.pairs()
	for _, w := range append(db.writers, db.idle) {
		check(db.t, w.learn(m))
	}
}

// checkRows makes sure that an application sees what the writers have committed, and nothing else.
// They must be at rest.
func (db *database) checkRows(s shape) {
	db.t.Helper()
	db.stopIfFailed()
	if db.idle.apps[s] == nil {
		db.idle.apps[s] = db.connectApp(s)
	}
	for _, t := range db.schema.tables {
		var rows []row
		for _, w := range append(db.writers, db.idle) {
			rows = append(rows, w.record[t]...)
		}
		check(db.t, db.idle.apps[s].compare(t, rows, 0, math.MaxInt64))
	}
}

// checkLegacy makes sure that the rows that nobody has touched still have their old keys.
func (db *database) checkLegacy() {
	db.t.Helper()
	for _, t := range filter(db.schema.tables, func(t *table) bool { return t.hasID(migrating) }) {
		got, err := db.idle.apps[newShape].read(t, []string{"legacy_uuid"}, 0, tagsPerWriter)
		check(db.t, err)
		sameLines(db.t, t.name+".legacy_uuid",
			each(got, func(values []string) string { return strings.ToLower(values[0]) }),
			each(db.idle.record[t], func(r row) string { return r["id"].(*key).uuid.String() }))
	}
}

// deploy makes some writers a part of an application, one after the other, while the rest go on.
func deploy(s shape, writers ...*writer) {
	for _, w := range writers {
		w.become(s)
	}
}

// stopNew moves the new application's writers back, and forgets its connections, as before a rollback.
func (db *database) stopNew() {
	for _, w := range append(db.writers, db.idle) {
		if w.app.shape == newShape {
			w.become(oldShape)
		}
		delete(w.apps, newShape)
	}
}

// write has each writer do so many transactions, in turn.
func (db *database) write(transactions int) {
	for range transactions {
		for _, w := range db.writers {
			w.write()
		}
	}
	db.stopIfFailed()
}

// pause leaves the processor to others for a moment.
func pause() { time.Sleep(rand.N(16 * time.Millisecond)) }

// keepWriting has all the writers work at once, until the function that it returns is called.
func (db *database) keepWriting() (stop func()) {
	var group sync.WaitGroup
	var isOver atomic.Bool
	db.isLive = true
	for _, w := range db.writers {
		group.Go(func() {
			for ; !isOver.Load(); pause() {
				w.write()
			}
		})
	}
	return func() {
		isOver.Store(true)
		group.Wait()
		db.isLive = false
	}
}

// await returns once each writer that keeps writing has committed so many more transactions, or is shut out.
func (db *database) await(transactions int) {
	goals := each(db.writers, func(w *writer) int {
		commits, _ := w.progress()
		return commits + transactions
	})
	for i, w := range db.writers {
		for commits, isShutOut := w.progress(); commits < goals[i] && !isShutOut; commits, isShutOut = w.progress() {
			db.stopIfFailed()
			pause()
		}
	}
}
