package survey

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

func (c *column) holdsNumber() bool {
	return slices.Contains([]string{"bigint", "integer", "numeric", "double precision"}, c.Base)
}

func (c *column) canHoldTime() bool {
	times := []string{"date", "timestamp with time zone", "timestamp without time zone"}
	return c.holdsNumber() || slices.Contains(times, c.Base)
}

// creationTime returns the column that orders a table's old rows, or nil.
func (s *survey) creationTime(t *table) *column {
	// A later --created-at overrides an earlier one.
	for _, c := range slices.Backward(s.choices.createdAt) {
		if c.table == t {
			return c
		}
	}
	for _, name := range run.TimeNames {
		for _, c := range t.columns {
			if run.IsTimeName(c.Name, name) && c.canHoldTime() {
				return c
			}
		}
	}
	return nil
}
