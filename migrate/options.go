package migrate

import (
	"time"

	"github.com/snowkey-go/snowkey/core"
)

// Options are a migration's settings. The zero value migrates every table with a UUID primary key.
//
// The fields down to RollbackSQL are decisions, which Prepare and Start store for the later steps. Those
// given after Prepare add to the stored ones: Tables replaces its list, and Skip must repeat its own.
// A table is written table, schema.table or schema.*, and a column table.column or
// schema.table.column. Double quotes keep a dot inside a name.
type Options struct {
	// Layout must be the one that the application's generators use. If it is the zero Layout and
	// an earlier attempt left its map, that attempt's layout is used.
	Layout core.Layout
	// Tables, if set, lists the only tables whose keys migrate. Skip lists those whose keys stay.
	// A column that refers to a migrating key follows it, whichever table it is in.
	Tables, Skip []string
	// Refs lists columns that migrate, and Keep columns that stay, whatever their data suggests.
	// Later steps take Keep, and Cutover takes AcceptFunctions, for what has appeared since Start.
	Refs, Keep []string
	// CreatedAt lists creation-time columns. A bare column name applies to every table that has it.
	CreatedAt []string
	// ByteOrder is for MySQL's binary(16) keys, and says how their bytes lie: "standard", or "swapped" as by
	// UUID_TO_BIN(uuid, 1). An entry such as "sessions=standard" speaks of one table.
	ByteOrder []string
	// AcceptFunctions lists functions that use a migrating key and need no change.
	AcceptFunctions []string
	// CutoverSQL runs inside the cutover, once the keys are bigints, and RollbackSQL inside its
	// rollback. Given to Cutover or Rollback, they replace the stored ones.
	CutoverSQL, RollbackSQL string

	// Force lets Rollback, Finalize and Retire go on although verification fails or a definition has changed.
	Force bool
	// SingleTransaction makes Cutover and Rollback swap every table at once, or fail. Without it they
	// go in pieces if they must, and a client that bypasses the views meets both shapes for a moment.
	SingleTransaction bool
	// LockTimeout is the longest that one attempt to take locks may hold up the application.
	// The default is 100 ms.
	LockTimeout time.Duration
	// LockWait is how long a step keeps trying before it fails with a *LockError. The default is a minute.
	LockWait time.Duration
	// RowsPerSecond throttles the backfill. Zero means no limit.
	RowsPerSecond int
	// MaxReplicaLag, if set, pauses the backfill while a connected replica is that far behind, for at
	// most LockWait. The role needs pg_read_all_stats.
	MaxReplicaLag time.Duration
	// Progress, if set, is called on the caller's goroutine as work goes on.
	Progress func(Progress)
}

// Progress reports that a step has begun, or how far it has come.
type Progress struct {
	// Step counts from 1 to Steps. Steps that an earlier run finished are left out of the calls.
	Step, Steps int
	Title       string
	// Done and Total count rows, in the backfill; Total is an estimate. Elsewhere both are zero.
	Done, Total int64
	// Fraction estimates how much is done, from 0 to 1, of the seeding, an index build or a
	// verification. It is zero where there is no estimate.
	Fraction float64
	// Waiting, if set, describes the session or replica that holds the step up.
	Waiting string
	// Warning, if set, is something to act on that does not stop the command: a doubtful option, a
	// migration tool that will not work through the views, or a view schema that is left behind.
	Warning string
	// Locked, if set, says for how long Retire locked the table that it has just rewritten.
	Locked time.Duration
}
