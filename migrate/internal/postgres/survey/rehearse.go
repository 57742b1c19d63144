package survey

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

const rewrite = "Rewrite it to work with both kinds of key; or drop it, and make a bigint version after the cutover."

var (
	failsOnBigint = kind{"fails_on_bigint", rewrite}
	keyOrder      = kind{"key_order", rewrite}
	keyConverted  = kind{"key_converted", rewrite}
	indexChanges  = kind{"index_changes", "Check what reads that text."}
	upsertRace    = kind{"upsert_race", "Have the application retry such upserts."}
)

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
	return nil
}

// make sets o.NewDef, and tries the statements that create then returns. It reports whether they worked.
func (st *stage) make(ctx context.Context, k model.ObjectKind, o *model.Object, create func() []string) (bool, error) {
	o.NewDef = sqltext.Uncast(o.Def, o.Uses)
	objection, err := st.attempt(ctx, create()...)
	object := o.IDAs(k).String()
	casts := sqltext.Casts(o.NewDef, o.Uses)
	switch {
	case objection != "":
		st.block(failsOnBigint, object, "cannot be made on bigint keys: "+objection)
	case k != model.ViewObject && sqltext.Orders(o.NewDef, o.Uses):
		st.block(keyOrder, object, "compares keys by order, and the IDs will not be in the order of the UUIDs")
	case casts && (k == model.CheckObject || k == model.PolicyObject || anyUUID.MatchString(o.Def)):
		st.block(keyConverted, object, "tests a key as text, and would see a number in place of a UUID")
	case casts:
		st.warn(indexChanges, object, "turns a key into text, which will be a number from the cutover on")
	}
	return objection == "" && err == nil, err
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
		create := func() []string { return []string{script.AddConstraint(t.Name, k.Name, k.NewDef)} }
		if _, err := st.make(ctx, model.CheckObject, &k.Object, create); err != nil {
			return err
		}
	}
	for _, g := range t.planned.Triggers {
		if _, err := st.make(ctx, model.TriggerObject, &g.Object, func() []string { return []string{g.NewDef} }); err != nil {
			return err
		}
	}
	if err := st.rehearseStatistics(ctx, t); err != nil {
		return err
	}
	return st.printTwins(ctx, t.planned)
}

func (st *stage) rehearseIndex(ctx context.Context, t *model.Table, x *model.Index) error {
	create := func() []string { return []string{script.CreateIndex(t.Name, x.Name, x.Unique, "", x.NewDef)} }
	made, err := st.make(ctx, model.IndexObject, &x.Object, create)
	if !made || !x.Unique || x.Deferral != "" {
		return err
	}
	err = st.probeClaim(ctx, t, x)
	if !x.Claim {
		st.warn(upsertRace, x.IDAs(model.IndexObject).String(), "uses a generated column, or a custom function or type, "+
			"so two upserts of one new key at the same moment may fail with a unique violation until finalize")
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
		create := func() []string { return []string{x.NewDef} }
		if _, err := st.make(ctx, model.StatisticsObject, &x.Object, create); err != nil {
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
	if ready, err := st.cloneSources(ctx, model.ViewObject, &v.Object); !ready {
		return err
	}
	clone, err := st.place(ctx, v.On)
	if err != nil {
		return err
	}
	create := func() []string { return script.DefineView(v, model.Bigint) }
	if made, err := st.make(ctx, model.ViewObject, &v.Object, create); !made {
		return err
	}
	types, err := catalog.ColumnTypes(ctx, st.tx, clone)
	for i, name := range types {
		v.Columns[i].NewType = st.withRealNames(name)
	}
	st.rehearsed[v.On] = v
	return err
}

func (st *stage) rehearsePolicy(ctx context.Context, p *model.Policy) error {
	if ready, err := st.cloneSources(ctx, model.PolicyObject, &p.Object); !ready {
		return err
	}
	create := func() []string { return []string{script.CreatePolicy(p, model.Bigint)} }
	_, err := st.make(ctx, model.PolicyObject, &p.Object, create)
	return err
}

// cloneSources clones what a view or a policy reads, and adds the keys of the views among that to
// o.Uses. It reports false if a source cannot be cloned, which another blocker then explains.
func (st *stage) cloneSources(ctx context.Context, k model.ObjectKind, o *model.Object) (ready bool, err error) {
	for _, source := range st.dependents.Sources[o.IDAs(k)] {
		t := st.byName[source]
		_, followsKeys := st.dependents.Sources[model.ObjectID{Kind: model.ViewObject, On: source}]
		switch {
		case st.rehearsed[source] != nil:
			o.Uses = append(o.Uses, keyColumns(st.rehearsed[source])...)
			err = st.cloneView(ctx, st.rehearsed[source])
		case followsKeys:
			return false, nil
		case t == nil && source == o.On:
			st.block(otherDependent, o.IDAs(k).String(), "is on a table that is not the application's")
			return false, nil
		case t == nil || t.planned == nil && source != o.On:
			// The real one serves, since it does not change.
		case !t.Owned || t.planned != nil && !t.Readable:
			return false, nil
		default:
			err = st.cloneSource(ctx, t)
		}
		if err != nil {
			return false, err
		}
	}
	return true, nil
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
