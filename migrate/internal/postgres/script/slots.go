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
	// The partition, its constraint and that one's index, and the two that stand in for those.
	slotsToAlterPartition = 5
)

func slotsToSwap(p, only *model.Plan) int {
	slots := slotsToSwapKeys(p, only.ForeignKeys) + len(only.Policies)
	// A user's view has a wrapper too.
	slots += 2 * (slotsToDropView + slotsToCreateView) * len(only.Views)
	for _, t := range only.Tables {
		slots += slotsToLockTable + slotsToSwapIndex*len(t.Indexes) + len(t.Triggers)
		slots += len(t.Partitions) * (1 + len(t.Triggers))
	}
	return slots
}

// slotsToSwapKeys counts the foreign keys' copies too, of which each partition at either end has one.
func slotsToSwapKeys(p *model.Plan, keys []*model.ForeignKey) int {
	copies := len(keys)
	for _, k := range keys {
		for _, t := range familiesOf(p, []model.Name{k.On, k.Parent}) {
			copies += len(t.Partitions)
		}
	}
	return slotsToDropForeignKey * copies
}
