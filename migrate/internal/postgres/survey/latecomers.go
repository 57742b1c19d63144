package survey

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var ourName = regexp.MustCompile(model.OursPattern)

// settle notes the staying columns whose values, or whose user, has shown that they do not matter.
func (s *survey) settle(ctx context.Context) error {
	for _, c := range s.columns(func(c *column) bool {
		return c.fate != migrates && c.table.Readable && (c.canHoldUUID() || c.isArray() || c.Base == "bigint")
	}) {
		if c.Base == "bigint" {
			if err := s.tx.QueryRow(ctx, "SELECT NOT EXISTS (SELECT FROM "+c.table.SQL()+" WHERE "+c.ident()+" <> 0)").Scan(&c.empty); err != nil {
				return fmt.Errorf("read %s: %w", c, err)
			}
		}
		if !c.empty || slices.Contains(s.choices.keep, c) {
			s.Plan.Settled = append(s.Plan.Settled, c.String())
		}
	}
	return nil
}

// Latecomers finds what has come to rely on a shape since the plan was made, with nothing in the
// catalogs to show it: columns that hold its keys and, for the cutover, functions and leases. It adds
// the user's new decisions to the plan. The search path must be pg_catalog alone.
func Latecomers(ctx context.Context, tx pgx.Tx, plan *model.Plan, shape model.Shape, cutover bool, decided model.Choices) ([]model.Finding, error) {
	s := &survey{tx: tx, later: true}
	s.Plan = plan
	var err error
	if s.tables, err = readTables(ctx, tx); err != nil {
		return nil, err
	}
	if s.choices, err = resolve(model.Choices{Keep: decided.Keep}, s.tables); err != nil {
		return nil, err
	}
	for _, c := range s.choices.keep {
		plan.Settled = append(plan.Settled, c.String())
	}
	settled := map[string]bool{}
	for _, name := range plan.Settled {
		settled[name] = true
	}
	for _, c := range s.columns(func(c *column) bool {
		fits := shape == model.UUID && (c.canHoldUUID() || c.isArray()) || shape == model.Bigint && (c.Base == "bigint" || c.canHoldUUID() && c.Base != "uuid")
		return fits && len(c.parents) == 0 && c.table.Readable && !settled[c.String()] && plan.Table(c.table.Name).Column(c.Name) == nil &&
			c.Name != model.LegacyColumn && !ourName.MatchString(c.Name)
	}) {
		if err := s.checkLatecomer(ctx, c, shape); err != nil {
			return nil, fmt.Errorf("sample %s: %w", c, err)
		}
	}
	if cutover {
		stored := plan.Choices.Accept
		plan.Choices.Accept = slices.Concat(stored, decided.Accept)
		err = errors.Join(s.checkFunctions(ctx), s.checkLayout(ctx))
		plan.Choices.Accept = stored
	}
	return s.Blockers, err
}

func (s *survey) checkLatecomer(ctx context.Context, c *column, shape model.Shape) error {
	var holdsKeys bool
	var err error
	if shape == model.Bigint {
		err = s.tx.QueryRow(ctx, fmt.Sprintf(`SELECT EXISTS (SELECT FROM snowkey.map WHERE id IN (
			SELECT CASE WHEN v ~ '^[0-9]{1,19}$' THEN CASE WHEN v::numeric <= 9223372036854775807 THEN v::bigint END END
			FROM (SELECT %[1]s::text COLLATE "C" AS v FROM %[2]s WHERE %[1]s::text COLLATE "C" NOT IN ('', '0') LIMIT %[3]d) sample))`,
			c.ident(), c.table.SQL(), sampleRows)).Scan(&holdsKeys)
	} else {
		var found *sample
		if found, err = s.sample(ctx, c); err == nil && len(found.uuids) > 0 {
			err = s.tx.QueryRow(ctx, "SELECT EXISTS (SELECT FROM snowkey.map WHERE uuid = ANY ($1::text[]::uuid[]))", found.uuids).Scan(&holdsKeys)
		}
	}
	if holdsKeys {
		s.block(c.String(), "has come to hold "+string(shape)+" keys since the plan was made, and would be left pointing at nothing",
			"Convert it yourself through snowkey.map, or accept that; before the cutover, rolling back and starting again takes it in.", flag("--keep", c))
	}
	return err
}
