package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// PostgreSQL keeps no trace of where a detached table came from. It is known by its twins. One that
// left before those were added is known by its name in the plan, or as a new table with the same columns.

type candidate struct {
	model.Name
	Columns []string
	IsNew   bool
}

// readDetached returns the tables that have been detached from t, each with its shape.
func readDetached(
	ctx context.Context, tx pgx.Tx, plan *model.Plan, t *model.Table, hasTwins bool,
) (map[model.Name]model.Shape, error) {
	args := byName(nil)
	if !hasTwins {
		args = byName(t.Partitions)
	}
	args["new"], args["legacy"] = !hasTwins, model.LegacyColumn
	args["twins"] = slices.Concat(twins(t, model.UUID), twins(t, model.Bigint))
	candidates, err := read[candidate](ctx, tx, "detached", args)
	detached := map[model.Name]model.Shape{}
	for _, c := range candidates {
		switch origin, shape := c.origin(plan); {
		case plan.Table(c.Name) != nil:
		case origin == t:
			detached[c.Name] = shape
		case !hasTwins && origin == nil && c.leftEarly(plan, t):
			detached[c.Name] = model.UUID
		}
	}
	return detached, err
}

// AllDetached returns the names of the tables with twins that have been detached from any of a plan's.
func AllDetached(ctx context.Context, tx pgx.Tx, plan *model.Plan) ([]model.Name, error) {
	var names []model.Name
	for _, t := range plan.PartitionedTables() {
		detached, err := readDetached(ctx, tx, plan, t, true)
		if err != nil {
			return nil, err
		}
		names = slices.AppendSeq(names, maps.Keys(detached))
	}
	return names, nil
}

// origin returns the partitioned table whose columns and twins the candidate has, if any, and its shape.
func (c *candidate) origin(plan *model.Plan) (origin *model.Table, shape model.Shape) {
	for _, t := range plan.PartitionedTables() {
		for _, s := range []model.Shape{model.UUID, model.Bigint} {
			if c.has(twins(t, s)) && c.has(t.AllColumns) && (origin == nil || c.isCloserTo(t, origin)) {
				origin, shape = t, s
			}
		}
	}
	return origin, shape
}

func (c *candidate) leftEarly(plan *model.Plan, t *model.Table) bool {
	isSettled := func(column *model.Column) bool { return slices.Contains(plan.Settled, c.Dot(column.Name)) }
	isNewAndAlike := c.IsNew && len(c.Columns) == len(t.AllColumns) && !slices.ContainsFunc(t.Columns, isSettled)
	return c.has(t.AllColumns) && (isNewAndAlike || slices.Contains(t.Partitions, c.Name))
}

// isCloserTo decides between two tables that both fit: by their columns, and then by their names.
func (c *candidate) isCloserTo(t, other *model.Table) bool {
	if len(t.AllColumns) != len(other.AllColumns) {
		return len(t.AllColumns) > len(other.AllColumns)
	}
	return c.likeness(t) > c.likeness(other)
}

func (c *candidate) likeness(t *model.Table) int {
	if slices.Contains(t.Partitions, c.Name) {
		return 4 * len(c.Rel)
	}
	likeness := 0
	if strings.HasPrefix(c.Rel, t.Rel) {
		likeness = 2 * len(t.Rel)
	}
	if c.Schema == t.Schema {
		likeness++
	}
	return likeness
}

func (c *candidate) has(columns []string) bool {
	return !slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(c.Columns, name) })
}

// twins returns the names that a table's twins have while it has the given shape.
func twins(t *model.Table, shape model.Shape) []string {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Twin(shape))
	}
	return names
}
