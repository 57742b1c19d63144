package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

const rewrite = "Rewrite it to work with both kinds of key; or drop it, and make a bigint version after the cutover."

var upsertRace = kind{"upsert_race", "Have the application retry such upserts."}

// rehearse makes every dependent on empty clones with bigint keys, so that PostgreSQL says which
// survive and prints their new definitions. Each table, view and policy has a stage of its own.
func (s *survey) rehearse(ctx context.Context) error {
	if !s.session.MayCreateSchemas {
		return nil // checkRights has refused.
	}
	for _, t := range s.migratingTables() {
		if !t.Readable {
			continue // checkTables has refused.
		}
		if err := s.onStage(ctx, func(st *stage) error { return st.rehearseTable(ctx, t) }); err != nil {
			return fmt.Errorf("rehearse %s on a clone: %w", t.Name, err)
		}
		if !t.Partitioned {
			continue
		}
		if err := s.onStage(ctx, func(st *stage) error { return st.rehearseOwnIndexes(ctx, t.planned) }); err != nil {
			return fmt.Errorf("rehearse the partitions of %s on a clone: %w", t.Name, err)
		}
	}
	for _, v := range s.Plan.Views {
		if err := s.onStage(ctx, func(st *stage) error { return st.rehearseView(ctx, v) }); err != nil {
			return fmt.Errorf("rehearse the view %s on clones: %w", v.On, err)
		}
	}
	for _, p := range s.Plan.Policies {
		if err := s.onStage(ctx, func(st *stage) error { return st.rehearsePolicy(ctx, p) }); err != nil {
			return fmt.Errorf("rehearse the %s on clones: %w", p.IDAs(model.PolicyObject), err)
		}
	}
	for _, f := range s.failures {
		if err := s.blockFailure(ctx, f); err != nil {
			return fmt.Errorf("find out why the %s fails on bigint keys: %w", f.id(), err)
		}
	}
	return nil
}

func (st *stage) rehearseTable(ctx context.Context, t *table) error {
	if err := st.cloneTable(ctx, t); err != nil {
		return err
	}
	for _, x := range t.planned.Indexes {
		if err := st.rehearseIndex(ctx, t.planned, x); err != nil {
			return err
		}
	}
	for _, x := range t.planned.OtherUniques {
		if err := st.probeClaim(ctx, t.planned, x); err != nil {
			return err
		}
	}
	for _, k := range t.planned.Checks {
		create := func() string { return script.AddConstraint(t.Name, k.Name, k.NewDef) }
		if _, err := st.makeOrNote(ctx, onTable(model.CheckObject, &k.Object, create)); err != nil {
			return err
		}
	}
	for _, g := range t.planned.Triggers {
		create := func() string { return g.NewDef }
		if _, err := st.makeOrNote(ctx, onTable(model.TriggerObject, &g.Object, create)); err != nil {
			return err
		}
	}
	if err := st.rehearseStatistics(ctx, t); err != nil {
		return err
	}
	if err := st.checkClone(ctx, t.Name); err != nil {
		return err
	}
	return st.printTwins(ctx, t.planned)
}

func (st *stage) rehearseIndex(ctx context.Context, t *model.Table, x *model.Index) error {
	create := func() string { return script.CreateIndex(t.Name, x.Name, x.Unique, "", x.NewDef) }
	made, err := st.makeOrNote(ctx, onTable(model.IndexObject, &x.Object, create))
	if !made {
		return err
	}
	if err := st.probeKeys(ctx, t, x); err != nil || !x.Unique || x.Deferral != "" {
		return err
	}
	err = st.probeClaim(ctx, t, x)
	if !x.Claim {
		st.warn(upsertRace, x.IDAs(model.IndexObject).String(), "uses a generated column, or a custom function or type, "+
			"so two upserts of one new key at the same moment may fail with a unique violation until finalize")
	}
	return err
}

// exampleIDs has a value for each type that keys get.
var exampleIDs = map[string]string{"bigint": "1234567890123456789", "bigint[]": "ARRAY[1234567890123456789]"}

// probeKeys works an index's expressions out for a row with IDs. One that reads a key's text, as to
// decode its digits, can be made on an empty table and then fail on every row.
func (st *stage) probeKeys(ctx context.Context, t *model.Table, x *model.Index) error {
	var expressions []string
	for _, sql := range append(slices.Clone(x.Keys), x.Predicate) {
		// The row's other columns are NULL, which the user's functions need not expect.
		if sql = sqltext.Uncast(sql, x.Uses); sqltext.Casts(sql, x.Uses) {
			expressions = append(expressions, sql)
		}
	}
	if len(expressions) == 0 {
		return nil
	}
	var row []string
	for _, name := range t.AllColumns {
		value := fmt.Sprintf("(NULL::%s).%s", t.SQL(), sqltext.Ident(name))
		if c := t.Column(name); c != nil {
			value = exampleIDs[c.BigintType()]
		}
		row = append(row, value+" AS "+sqltext.Ident(name))
	}
	objection, err := st.attempt(ctx, fmt.Sprintf("SELECT %s FROM (SELECT %s) %s",
		strings.Join(expressions, ", "), strings.Join(row, ", "), sqltext.Ident(t.Rel)))
	if objection != "" {
		st.blockObjection(x.IDAs(model.IndexObject), objection)
	}
	return err
}

// probeClaim finds out whether the sync trigger can hash and compare a unique index's keys.
func (st *stage) probeClaim(ctx context.Context, t *model.Table, x *model.Index) error {
	probe, err := trigger.ClaimProbe(t, x)
	if err != nil {
		return err
	}
	objection, err := st.attempt(ctx, probe)
	x.Claim = x.Claim && objection == ""
	return err
}

func (st *stage) rehearseStatistics(ctx context.Context, t *table) error {
	for _, x := range st.Plan.Statistics {
		if x.On != t.Name {
			continue
		}
		if _, err := st.place(ctx, model.Name{Schema: x.Schema, Rel: x.Name}); err != nil {
			return err
		}
		create := func() string { return x.NewDef }
		if _, err := st.makeOrNote(ctx, onTable(model.StatisticsObject, &x.Object, create)); err != nil {
			return err
		}
	}
	return nil
}

// printTwins gives the clone's columns their twins' names, and has PostgreSQL print the indexes and
// checks again.
func (st *stage) printTwins(ctx context.Context, t *model.Table) error {
	clone := st.places[t.Name]
	for _, c := range t.Columns {
		if _, err := st.tx.Exec(ctx, script.RenameColumn(clone, c.Name, c.BigintTwin())); err != nil {
			return err
		}
	}
	indexes, checks, err := catalog.Definitions(ctx, st.tx, clone)
	for _, x := range t.Indexes {
		x.TwinDef = indexes[x.Name]
	}
	for _, k := range t.Checks {
		k.TwinDef = checks[k.Name]
	}
	return err
}

func (st *stage) rehearseView(ctx context.Context, v *model.View) error {
	d := st.reader(model.ViewObject, &v.Object, func() []string { return script.DefineView(v, model.Bigint) })
	if ready, err := st.cloneSources(ctx, d); !ready {
		return err
	}
	if made, err := st.makeOrNote(ctx, d); !made {
		return err
	}
	types, err := catalog.ColumnTypes(ctx, st.tx, st.places[v.On])
	if err != nil {
		return err
	}
	for i, name := range types {
		v.Columns[i].NewType = st.withRealNames(name)
	}
	st.rehearsed[v.On] = v
	return st.checkClone(ctx, v.On)
}

func (st *stage) rehearsePolicy(ctx context.Context, p *model.Policy) error {
	create := func() []string { return []string{script.CreatePolicy(p, model.Bigint)} }
	d := st.reader(model.PolicyObject, &p.Object, create)
	if ready, err := st.cloneSources(ctx, d); !ready {
		return err
	}
	if made, err := st.makeOrNote(ctx, d); !made {
		return err
	}
	return st.checkClone(ctx, p.On)
}

// keyColumns returns the names of the columns of a rehearsed view that turn into bigints.
func keyColumns(v *model.View) []string {
	var names []string
	for _, c := range v.Columns {
		if c.NewType != c.Type && (c.NewType == "bigint" || c.NewType == "bigint[]") {
			names = append(names, c.Name)
		}
	}
	return names
}
