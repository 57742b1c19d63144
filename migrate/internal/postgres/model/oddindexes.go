package model

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// OddIndexes describes the indexes on a family's UUIDs that cannot be made again as they are. A twin takes
// after the topmost index, and is complete.
func (t *Table) OddIndexes(family Family) []run.Finding {
	var found []run.Finding
	for _, m := range family {
		for _, x := range m.Indexes {
			isUsed := func(c *Column) bool { return slices.Contains(x.Top.Uses, m.ColumnOf(c, UUID)) }
			if IsOurs(x.Top.Name) || !slices.ContainsFunc(t.Columns, isUsed) {
				continue
			}
			odd := run.Finding{Code: "partition_index", Object: x.IDAs(IndexObject).String()}
			switch {
			case x.kind() != x.Top.kind():
				odd.Problem = "is " + x.kind() + ", but is attached to " + x.Top.Name + ", which is " + x.Top.kind()
				odd.Fix = "Detach the partition, drop its index or constraint, and attach it again."
			case x == x.Top && !m.Leaf && !x.Valid:
				odd.Problem = "is not valid, since some partition has no index attached to it"
				odd.Fix = "Attach an index of each partition to it, or drop it."
			default:
				continue
			}
			found = append(found, odd)
		}
	}
	return found
}

func (x *MemberIndex) kind() string {
	switch {
	case x.Primary:
		return "a primary key"
	case x.Constraint:
		return "a unique constraint"
	default:
		return "a plain index"
	}
}
