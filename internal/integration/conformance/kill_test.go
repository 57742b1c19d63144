package conformance_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// killSetup is small, because the cost of these tests grows with the square of the number of steps.
func killSetup(s *schema, seed int) setup {
	if *thorough {
		s = shop()
	}
	return setup{schema: s, seed: seed, writerCount: 2, rows: 8}
}

// unseen accepts each point once. So each attempt gets one point further than the last.
func unseen() func(point) bool {
	seen := map[point]bool{}
	return func(p point) bool {
		defer func() { seen[p] = true }()
		return !seen[p]
	}
}

func never(point) bool { return false }

// killAt reports whether a command came to a point that stop accepts. If not, it must have succeeded.
func (db *database) killAt(c command, stop func(point) bool) bool {
	db.t.Helper()
	killed, err := db.kill(c, db.options, stop)
	// The server may take a moment to notice that the last command is gone.
	for !killed && errors.Is(err, migrate.ErrBusy) {
		killed, err = db.kill(c, db.options, stop)
	}
	if !killed {
		check(db.t, err)
	}
	db.stopIfFailed()
	return killed
}

// stumble kills a command at each of its points until it gets through. The writers work after each kill.
func (db *database) stumble(name string, c command) {
	db.t.Helper()
	db.tally.begin(name)
	kills := 0
	for stop := unseen(); db.killAt(c, stop); kills++ {
		db.write(2)
	}
	if db.t.Logf("%s was killed %d times", name, kills); kills == 0 {
		db.t.Errorf("%s was never killed", name)
	}
}

// idleIDs lists the IDs of the rows that nobody has touched.
func (db *database) idleIDs() []string {
	check(db.t, db.idle.learn(db.pairs()))
	return each(db.idle.record.keys(), func(k *key) string { return fmt.Sprint(*k) })
}

// stumbleLike also runs the command undisturbed on an equal database, and compares the schemas.
func (db *database) stumbleLike(calm *database, name string, c command) {
	db.t.Helper()
	calm.do(c)
	db.stumble(name, c)
	sameLines(db.t, "the schema after "+name, db.describe(), calm.describe())
}

func TestKilledStartCarriesOn(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		s := killSetup(smallShop(), 1)
		db, calm := newDatabase(t, open, s), newDatabase(t, open, s)
		db.stumbleLike(calm, "prepare", prepare)
		db.stumbleLike(calm, "start", start)
		sameLines(t, "the map", db.idleIDs(), calm.idleIDs())
		db.learn()
		db.checkRows(oldShape)
		db.checkRows(newShape)
	})
}

func TestKilledCutoverAndFinalizeCarryOn(t *testing.T) {
	aloneOnEachBackend(t, func(t *testing.T, open opener) {
		s := killSetup(smallShop(), 2)
		db, calm := newDatabase(t, open, s), newDatabase(t, open, s)
		db.do(prepare, start)
		calm.do(prepare, start)
		deploy(newShape, db.writers...)
		stop := db.keepWriting()
		defer stop()
		db.stumbleLike(calm, "cutover", cutover)
		db.stumbleLike(calm, "finalize", finalize)
		stop()
		sameLines(t, "the map", db.idleIDs(), calm.idleIDs())
		db.checkRows(newShape)
		db.checkLegacy()
	})
}

func TestKilledRollbackCarriesOn(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		db := newDatabase(t, open, killSetup(smallShop(), 4))
		original := db.describe()
		db.do(prepare, start)
		deploy(newShape, db.writers[0])
		db.write(10)
		db.do(cutover)
		db.stopNew()
		db.isCuttingOver.Store(db.cutoverStopsOld())
		db.stumble("rollback", rollback)
		sameLines(t, "the schema after the rollback", db.describe(), original)
		db.reopen()
		db.write(5)
		db.checkRows(oldShape)
	})
}

func TestRollbackFromEachStep(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		db := newDatabase(t, open, killSetup(staff(), 0))
		original := db.describe()
		comeBack := func() {
			db.stopNew()
			db.killAt(rollback, never)
			sameLines(t, "the schema after the rollback", db.describe(), original)
			db.reopen()
			db.write(2)
			db.checkRows(oldShape)
		}
		eachStep := func() func(point) bool {
			stop := unseen()
			return func(p point) bool { return stop(point{p.step, map[bool]string{true: p.statement}[*thorough]}) }
		}
		for stop := eachStep(); db.killAt(start, stop); {
			db.write(2)
			comeBack()
		}
		// That last start got through. A rollback after a whole cutover has its own test.
		for stop := eachStep(); ; db.do(prepare, start) {
			deploy(newShape, db.writers[0])
			db.write(5)
			db.isCuttingOver.Store(db.cutoverStopsOld())
			if !db.killAt(cutover, stop) {
				return
			}
			db.write(2)
			comeBack()
		}
	})
}
