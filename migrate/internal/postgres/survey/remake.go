package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// dependent is an object that is to be made again on bigint keys.
type dependent struct {
	*model.Object
	kind model.ObjectKind
	// sources are the tables and views that it reads. Its own table is among them.
	sources []model.Name
	// create returns the statements that make it from its NewDef.
	create func() []string
}

func (d *dependent) id() model.ObjectID { return d.IDAs(d.kind) }

// onTable returns a dependent that reads only its own table.
func onTable(k model.ObjectKind, o *model.Object, create func() string) *dependent {
	return &dependent{o, k, []model.Name{o.On}, func() []string { return []string{create()} }}
}

// reader returns a view or a policy, which can read several tables and views.
func (s *survey) reader(k model.ObjectKind, o *model.Object, create func() []string) *dependent {
	d := &dependent{o, k, s.dependents.Sources[o.IDAs(k)], create}
	for _, source := range d.sources {
		if v := s.rehearsed[source]; v != nil {
			o.Uses = append(o.Uses, keyColumns(v)...)
		}
	}
	return d
}

// makeOrNote makes a dependent and reports whether it could. If not, it notes the failure.
func (st *stage) makeOrNote(ctx context.Context, d *dependent) (made bool, err error) {
	objection, err := st.make(ctx, d)
	if objection != "" {
		st.failures = append(st.failures, failure{d, objection})
	}
	return objection == "" && err == nil, err
}

// make sets a dependent's NewDef, tries it on the clones, and returns any objection to it.
func (st *stage) make(ctx context.Context, d *dependent) (objection string, err error) {
	d.NewDef = sqltext.Uncast(d.Def, d.Uses, st.namesakes(d)...)
	objection, err = st.attempt(ctx, d.create()...)
	if objection == "" {
		return "", err
	}
	if found, err := st.retypeBlanks(ctx, d); !found {
		return objection, err
	}
	return st.attempt(ctx, d.create()...)
}

// retypeBlanks looks for a NewDef that works because the NULLs beside keys have lost their old type.
func (st *stage) retypeBlanks(ctx context.Context, d *dependent) (found bool, err error) {
	blanks := sqltext.CutAtBlanks(d.NewDef)
	// Two bare NULLs in a UNION are taken for text, so then they need a type.
	for _, parts := range [][]string{blanks.Untyped, blanks.Bigint} {
		if slices.Equal(parts, blanks.Printed) {
			continue
		}
		works, err := st.worksAs(ctx, d, parts)
		if err != nil {
			return false, err
		}
		if works {
			return true, st.restoreBlanks(ctx, d, parts, blanks.Printed)
		}
	}
	return false, nil
}

// restoreBlanks sets a NewDef of the parts, in which each blank that can has its printed type again.
func (st *stage) restoreBlanks(ctx context.Context, d *dependent, parts, printed []string) error {
	for i, part := range parts {
		if part == printed[i] {
			continue
		}
		parts[i] = printed[i]
		works, err := st.worksAs(ctx, d, parts)
		if err != nil {
			return err
		}
		if !works {
			parts[i] = part
		}
	}
	d.NewDef = strings.Join(parts, "")
	return nil
}

// worksAs tries a dependent with a NewDef of the parts, and leaves the stage as it was.
func (st *stage) worksAs(ctx context.Context, d *dependent, parts []string) (works bool, err error) {
	d.NewDef = strings.Join(parts, "")
	err = catalog.Undoing(ctx, st.tx, "", func() error {
		objection, err := st.attempt(ctx, d.create()...)
		works = objection == ""
		return err
	})
	return works, err
}

// namesakes returns the staying columns that a dependent reads, and that are named like its keys.
func (st *stage) namesakes(d *dependent) []sqltext.ColumnRef {
	var refs []sqltext.ColumnRef
	for _, source := range d.sources {
		t := st.byName[source]
		if t == nil {
			continue
		}
		aliases := sqltext.Aliases(d.Def, source.Schema, source.Rel)
		if source == d.On {
			aliases = append(aliases, "", source.Rel)
		}
		for _, c := range t.columns {
			if c.migrates() || !slices.Contains(d.Uses, c.Name) || slices.Contains(st.retyped, c) {
				continue
			}
			for _, alias := range aliases {
				refs = append(refs, sqltext.ColumnRef{Alias: alias, Column: c.Name})
			}
		}
	}
	return refs
}

// cloneSources clones what a dependent reads. It is not ready if a source cannot be cloned, which
// another blocker then explains.
func (st *stage) cloneSources(ctx context.Context, d *dependent) (ready bool, err error) {
	for _, source := range d.sources {
		if ready, err := st.cloneSource(ctx, d, source); !ready || err != nil {
			return false, err
		}
	}
	_, err = st.place(ctx, d.On)
	return err == nil, err
}

func (st *stage) cloneSource(ctx context.Context, d *dependent, source model.Name) (ready bool, err error) {
	t := st.byName[source]
	_, followsKeys := st.dependents.Sources[model.ObjectID{Kind: model.ViewObject, On: source}]
	switch {
	case st.rehearsed[source] != nil:
		return true, st.cloneView(ctx, st.rehearsed[source])
	case followsKeys:
		return false, nil
	case t == nil && source == d.On:
		st.block(otherDependent, d.id().String(), "is on a table that is not the application's")
		return false, nil
	case t == nil || t.planned == nil && source != d.On:
		return true, nil // The real one serves, since it does not change.
	case !t.Owned || t.planned != nil && !t.Readable:
		return false, nil
	}
	if err := st.cloneWithKey(ctx, t); err != nil || !strings.Contains(d.Def, ".*") {
		return true, err
	}
	// A function that is declared to take the table's row must take the clone's.
	_, err = st.try(ctx, fmt.Sprintf("CREATE CAST (%s AS %s) WITH INOUT AS IMPLICIT", st.places[source].SQL(), t.SQL()))
	return true, err
}
