package survey

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var lateReference = kind{
	"late_reference",
	"Convert it yourself through snowkey.map, or accept that; " +
		"before the cutover, rolling back and starting again takes it in.",
}

// bigintIsFilled has, for each type of bigints, the test for a value that could be an ID.
var bigintIsFilled = map[string]string{"bigint": "%s <> 0", "bigint[]": "0 <> ANY (%s)"}

// settle notes the staying columns whose values, or whose user, has shown that they do not matter.
// Latecomers looks at the rest again.
func (s *survey) settle(ctx context.Context) error {
	staying := s.columns(func(c *column) bool {
		return !c.migrates() && c.table.Readable && (c.couldHold(model.UUID) || c.couldHold(model.Bigint))
	})
	for _, c := range staying {
		if isFilled, holdsBigints := bigintIsFilled[c.Base]; holdsBigints {
			filled, err := s.hasRow(ctx, c.table, fmt.Sprintf(isFilled, c.ident()))
			if err != nil {
				return err
			}
			c.empty = !filled
		}
		if !c.empty || s.choices.keeps(c) {
			s.Plan.Settled = append(s.Plan.Settled, c.String())
		}
	}
	return nil
}

// couldHold reports whether the column's type has room for keys of a shape.
func (c *column) couldHold(shape model.Shape) bool {
	if shape == model.UUID {
		return c.hasRoomForUUIDs()
	}
	return bigintIsFilled[c.Base] != "" || c.hasRoomForUUIDs() && c.elementType() != "uuid"
}

// Latecomers finds what has come to rely on a shape since the plan was made, with nothing in the
// catalogs to show it: columns that hold its keys and, for the cutover, functions and leases. It adds
// the user's new decisions to the plan. The caller must roll tx back.
func Latecomers(
	ctx context.Context, tx pgx.Tx, plan *model.Plan, shape model.Shape, cutover bool, decided run.Choices,
) ([]run.Finding, error) {
	db, err := open(ctx, tx, nil)
	if err != nil {
		return nil, err
	}
	s := &survey{database: db, dependents: &catalog.Dependents{}, underWay: true}
	s.Plan = plan
	if s.choices, err = resolve(run.Choices{Keep: decided.Keep}, s.tables); err != nil {
		return nil, err
	}
	for _, c := range s.choices.keep {
		plan.Settled = append(plan.Settled, c.String())
	}
	detached, err := catalog.AllDetached(ctx, tx, plan)
	if err != nil {
		return nil, err
	}
	for _, c := range s.unsettled(shape) {
		if slices.Contains(detached, c.table.Name) {
			continue // It migrates with the table that it has left.
		}
		holdsKeys, err := s.holdsKeys(ctx, c, shape)
		if err != nil {
			return nil, fmt.Errorf("look for keys in %s: %w", c, err)
		}
		if holdsKeys {
			problem := fmt.Sprintf("has come to hold %s keys since the plan was made, and would be left pointing at nothing",
				shape)
			s.block(lateReference, c.String(), problem, keepFlag(c))
		}
	}
	if cutover {
		stored := plan.Choices.Accept
		plan.Choices.Accept = slices.Concat(stored, decided.Accept)
		err = errors.Join(s.checkFunctions(ctx), s.checkLayout(ctx))
		plan.Choices.Accept = stored
		err = errors.Join(err, s.checkLatePartitions(ctx))
	}
	return s.Blockers, err
}

// unsettled returns the columns that could hold keys of a shape, and that nothing speaks for.
func (s *survey) unsettled(shape model.Shape) []*column {
	settled := map[string]bool{}
	for _, name := range s.Plan.Settled {
		settled[name] = true
	}
	for _, c := range catalog.MigratingColumns(s.Plan.Tables) {
		settled[c.Table.Dot(c.Column)] = true
	}
	return s.columns(func(c *column) bool {
		isOurs := c.Name == model.LegacyColumn || model.IsOurs(c.Name)
		return c.couldHold(shape) && len(c.parents) == 0 && c.table.Readable && !settled[c.String()] && !isOurs
	})
}

// mappedIDSQL finds an ID of the map among %[3]d values of the text %[1]s, in the table %[2]s. The
// tests are nested because only CASE fixes their order.
const mappedIDSQL = `SELECT id FROM snowkey.map WHERE id IN (
		SELECT CASE WHEN value ~ '^[0-9]{1,19}$' THEN
			CASE WHEN value::numeric <= 9223372036854775807 THEN value::bigint END
		END
		FROM (SELECT %[1]s AS value FROM %[2]s WHERE %[1]s NOT IN ('', '0') LIMIT %[3]d) sample
	) LIMIT 1`

// holdsKeys reports whether a sample of the column has a key of the shape that is in the map.
func (s *survey) holdsKeys(ctx context.Context, c *column, shape model.Shape) (bool, error) {
	if shape == model.Bigint {
		join, value, _ := c.sampled()
		found, err := s.read(ctx, fmt.Sprintf(mappedIDSQL, value+`::text COLLATE "C"`, c.table.SQL()+join, sampleRows))
		return len(found) > 0, err
	}
	sample, err := s.sample(ctx, c)
	if err != nil || len(sample.uuids) == 0 {
		return false, err
	}
	const mapped = "SELECT EXISTS (SELECT FROM snowkey.map WHERE uuid = ANY ($1::text[]::uuid[]))"
	var found bool
	err = s.tx.QueryRow(ctx, mapped, sample.uuids).Scan(&found)
	return found, err
}
