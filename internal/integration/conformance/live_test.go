package conformance_test

import (
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// goThroughEveryPhase migrates, rolls back and migrates again. It calls work in each phase, and starting
// between the steps and batches of start. The writers compare their records whenever they move.
func (db *database) goThroughEveryPhase(rowsPerSecond int, work func(), starting func(migrate.Progress)) {
	half := len(db.writers) / 2
	throttled := alsoReport(db.options, func(p migrate.Progress) {
		if p.Waiting == "" && p.Fraction == 0 {
			starting(p)
		}
	})
	throttled.RowsPerSecond = rowsPerSecond
	begin := func(newcomers ...*writer) {
		db.tally.begin("start")
		db.do(prepare)
		db.doWith(throttled, start)
		db.tally.begin("the overlap")
		// The second time, this finds any ID that has changed.
		deploy(newShape, db.idle)
		deploy(newShape, newcomers...)
		work()
		db.do(verify)
	}

	original := db.describe()
	db.tally.begin("the time before")
	work()
	begin(db.writers[:half]...)
	db.stopNew()
	db.tally.begin("rollback")
	db.do(rollback)
	sameLines(db.t, "the schema after the rollback", db.describe(), original)
	work()

	begin(db.writers[half:]...)
	db.tally.begin("cutover")
	db.isCuttingOver.Store(db.cutoverStopsOld())
	db.do(cutover)
	work()
	deploy(oldShape, db.idle)
	deploy(newShape, db.writers...)
	db.tally.begin("finalize")
	db.do(finalize)
	db.tally.begin("the time after")
	work()
}

func migrateLive(t *testing.T, open opener, s *schema, seed int) {
	db := newDatabase(t, open, setup{schema: s, seed: seed, writerCount: 6, rows: 12})
	stop := db.keepWriting()
	defer stop()
	db.goThroughEveryPhase(2000, func() { db.await(*overlap) }, func(p migrate.Progress) {
		// However slow the machine is, every writer gets in after every batch.
		if p.Done > 0 {
			db.await(1)
		}
	})
	stop()
	db.checkRows(newShape)
	db.checkLegacy()
	t.Log("deadlocks/transactions:", &db.tally)
}

func TestWritersWorkThroughEveryPhase(t *testing.T) {
	aloneOnEachBackend(t, func(t *testing.T, open opener) {
		t.Run("shop", func(t *testing.T) { migrateLive(t, open, shop(), 0) })
		for seed := *fromSeed; seed < *fromSeed+*liveSeeds; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) { migrateLive(t, open, randomSchema(t, seed), seed) })
		}
	})
}
