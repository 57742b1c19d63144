package survey

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

var (
	failsOnBigint = kind{"fails_on_bigint", rewrite}
	comparedStays = kind{
		"compared_column_stays", "If that column is a reference, have it migrate too. Otherwise rewrite this, or drop it.",
	}
)

// failure is a dependent that PostgreSQL has objected to on bigint keys.
type failure struct {
	*dependent
	objection string
}

// suspect is a column that stays, under the name by which a dependent reads it: perhaps through a view.
type suspect struct {
	source model.Name
	name   string
	origin *column
}

// blockFailure reports a failure. If that comes only from comparing keys with columns that stay, the
// blocker names those.
func (s *survey) blockFailure(ctx context.Context, f failure) error {
	missing, err := s.missingReferences(ctx, f.dependent)
	if len(missing) == 0 {
		s.blockObjection(f.id(), f.objection)
		return err
	}
	var names []string
	var flags remedy
	leftOnPurpose := false
	for _, suspect := range missing {
		c, source := suspect.origin, suspect.origin.source()
		names = append(names, c.String())
		flags = append(flags, refFlag(source)...)
		skipped := source.isKey && !s.choices.selects(source.table)
		leftOnPurpose = leftOnPurpose || skipped || s.choices.keeps(c) || s.choices.keeps(source)
	}
	problem := "compares keys with " + strings.Join(slices.Compact(names), ", ") + ", which would stay: " + f.objection
	if leftOnPurpose {
		s.block(comparedStays, f.id().String(), problem)
	} else {
		s.block(comparedStays, f.id().String(), problem, slices.Compact(flags))
	}
	return nil
}

func (s *survey) blockObjection(id model.ObjectID, objection string) {
	s.block(failsOnBigint, id.String(), "cannot be made on bigint keys: "+objection)
}

// missingReferences returns the fewest staying columns with which, as bigints, a dependent can be made.
func (s *survey) missingReferences(ctx context.Context, d *dependent) ([]suspect, error) {
	suspects, err := s.suspectsOf(ctx, d)
	if err != nil {
		return nil, err
	}
	// Not all of them can become bigints at once, if some are in use as text or as UUIDs.
	isUUID := func(c suspect) bool { return c.origin.elementType() == "uuid" }
	guesses := [][]suspect{suspects, model.Filter(suspects, isUUID)}
	for _, one := range suspects {
		guesses = append(guesses, []suspect{one}, without(suspects, one))
	}
	for _, guess := range guesses {
		works, err := s.worksWith(ctx, d, guess)
		if err != nil {
			return nil, err
		}
		if works {
			return s.fewest(ctx, d, guess)
		}
	}
	return nil, nil
}

func without(suspects []suspect, one suspect) []suspect {
	return model.Filter(suspects, func(other suspect) bool { return other != one })
}

func (s *survey) fewest(ctx context.Context, d *dependent, needed []suspect) ([]suspect, error) {
	for _, one := range slices.Clone(needed) {
		works, err := s.worksWith(ctx, d, without(needed, one))
		if err != nil {
			return nil, err
		}
		if works {
			needed = without(needed, one)
		}
	}
	return needed, nil
}

// worksWith reports whether a dependent could be made if more columns migrated.
func (s *survey) worksWith(ctx context.Context, d *dependent, more []suspect) (works bool, err error) {
	if len(more) == 0 {
		return false, nil
	}
	original := *d.Object
	defer func() { *d.Object = original }()
	err = s.onStage(ctx, func(st *stage) error {
		if ready, err := st.cloneSources(ctx, d); !ready {
			return err
		}
		for _, c := range more {
			d.Uses = append(slices.Clone(d.Uses), c.name)
			if err := st.retype(ctx, c); err != nil {
				return err
			}
		}
		objection, err := st.make(ctx, d)
		works = objection == ""
		return err
	})
	return works, err
}

// retype makes a suspect a bigint on the stage. Where that is refused, the dependent just fails again.
func (st *stage) retype(ctx context.Context, c suspect) error {
	var sql []string
	if _, isCloned := st.places[c.source]; !isCloned {
		clone, err := st.place(ctx, c.source)
		if err != nil {
			return err
		}
		sql = append(sql, fmt.Sprintf("CREATE TABLE %s (LIKE %s)", clone.SQL(), c.source.SQL()))
	}
	sql = append(sql, fmt.Sprintf("ALTER TABLE %s ALTER %s TYPE %s USING NULL",
		st.places[c.source].SQL(), sqltext.Ident(c.name), planColumn(c.origin).BigintType()))
	st.retyped = append(st.retyped, c.origin)
	_, err := st.try(ctx, sql...)
	return err
}

// suspectsOf returns the staying columns that a dependent mentions, and that could be references.
func (s *survey) suspectsOf(ctx context.Context, d *dependent) ([]suspect, error) {
	var suspects []suspect
	for _, source := range d.sources {
		origins, err := s.origins(ctx, source, nil)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(origins)) {
			c := origins[name]
			if c.couldRefer() && sqltext.Mentions(d.Def, name) {
				suspects = append(suspects, suspect{source, name, c})
			}
		}
	}
	return suspects, nil
}

// couldRefer reports whether a column stays, and has no values that rule out a reference.
func (c *column) couldRefer() bool {
	fits := c.elementType() == "uuid" || c.hasRoomForUUIDs() && c.source().empty
	return fits && !c.migrates() && c.table.Readable && c.Name != model.LegacyColumn
}

// origins returns a table's columns by their names, or those that a view passes on by the view's names
// for them. The views that have led here are in readers, since views can read each other in a circle.
func (s *survey) origins(ctx context.Context, name model.Name, readers []model.Name) (map[string]*column, error) {
	origins := map[string]*column{}
	if t := s.byName[name].top(); t != nil {
		for _, c := range t.columns {
			origins[c.Name] = c
		}
	}
	view := s.viewTrees[name]
	if view == nil || slices.Contains(readers, name) {
		return origins, nil
	}
	found, err := catalog.Relations(ctx, s.tx, append(view.relations(), view.OID), nil)
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(found, func(r *catalog.Relation) bool { return r.OID == view.OID })
	if own < 0 {
		return origins, nil // It has been dropped meanwhile.
	}
	for _, source := range found {
		passed, err := s.origins(ctx, source.Name, append(readers, name))
		if err != nil {
			return nil, err
		}
		for i, origin := range view.main.Origins() {
			if c := passed[source.Column(origin.Column)]; c != nil && origin.Relation == source.OID {
				origins[found[own].Column(i+1)] = c
			}
		}
	}
	return origins, nil
}
