package script

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/model"

// A transaction holds a lock slot for each relation that it touches and each object that it drops.
// These are the least that each piece of work needs.
const (
	// The new view, and the relation that it reads.
	slotsToCreateView = 2
	// The view, its rule, its row type and that type's array.
	slotsToDropView = 4
	// The constraint, and its four triggers.
	slotsToDropForeignKey = 5
	// The table, and its two views.
	slotsToLockTable = 3
	// The index, and its twin.
	slotsToSwapIndex = 2
)

func slotsToSwap(only *model.Plan) int {
	slots := slotsToDropForeignKey*len(only.ForeignKeys) + len(only.Policies)
	// A user's view has a wrapper too.
	slots += 2 * (slotsToDropView + slotsToCreateView) * len(only.Views)
	for _, t := range only.Tables {
		slots += slotsToLockTable + slotsToSwapIndex*len(t.Indexes) + len(t.Triggers)
	}
	return slots
}
