package survey

import (
	"context"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/trigger"
)

// rehearsal makes every dependent on empty clones with bigint keys, so that PostgreSQL says which
// survive and prints their new definitions. The clones get scratch schemas, since one temporary
// schema could not hold equal names from several.
type rehearsal struct {
	*survey
	prefix  string
	schemas []string
	clones  map[model.Name]model.Name
	failed  map[*model.Object]bool
}

func (s *survey) rehearse(ctx context.Context) error {
	var allowed bool
	r := &rehearsal{survey: s, clones: map[model.Name]model.Name{}, failed: map[*model.Object]bool{}}
	err := s.tx.QueryRow(ctx, `SELECT has_database_privilege(current_database(), 'CREATE'), 'snowkey_rehearsal_' || pg_backend_pid()`).Scan(&allowed, &r.prefix)
	if err != nil || !allowed || !s.usable() {
		return err // if nil, already refused
	}
	for _, part := range []func(context.Context) error{r.cloneTables, r.tableDependents, r.views, r.policies, r.twins} {
		if err := part(ctx); err != nil {
			return fmt.Errorf("rehearse on clones: %w", err)
		}
	}
	return nil
}

// attempt sets o.NewDef, and tries the statements that create returns, on the clones.
func (r *rehearsal) attempt(ctx context.Context, kind string, o *model.Object, create func() string) error {
	o.NewDef = sqltext.Uncast(o.Def, o.Uses)
	objection, err := r.try(ctx, r.onClones(create()))
	if err != nil {
		return err
	}
	const fix = "Rewrite it to work with both kinds of key; or drop it, and make a bigint version after the cutover."
	switch object := describe(kind, o); {
	case objection != "":
		r.failed[o] = true
		r.block(object, "cannot be made on bigint keys: "+objection, fix)
	case kind != "view" && sqltext.Orders(o.NewDef, o.Uses):
		r.block(object, "compares keys by order, and the IDs will not be in the order of the UUIDs", fix)
	case sqltext.Casts(o.NewDef, o.Uses) && (kind == "check" || kind == "policy" || anyUUID.MatchString(o.Def)):
		r.block(object, "tests a key as text, and would see a number in place of a UUID", fix)
	case sqltext.Casts(o.NewDef, o.Uses):
		r.warn(object, "turns a key into text, which will be a number from the cutover on", "Check what reads that text.")
	}
	return nil
}

func (r *rehearsal) tableDependents(ctx context.Context) error {
	for _, t := range r.Plan.Tables {
		for _, x := range t.Indexes {
			if err := r.index(ctx, t, x); err != nil {
				return err
			}
		}
		for _, x := range t.OtherUniques {
			if err := r.probeClaim(ctx, t, x); err != nil {
				return err
			}
		}
		for _, k := range t.Checks {
			if err := r.attempt(ctx, "check", &k.Object, func() string { return script.AddConstraint(t.Name, k.Name, k.NewDef) }); err != nil {
				return err
			}
		}
		for _, g := range t.Triggers {
			if err := r.attempt(ctx, "trigger", &g.Object, func() string { return g.NewDef }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *rehearsal) index(ctx context.Context, t *model.Table, x *model.Index) error {
	err := r.attempt(ctx, "index", &x.Object, func() string {
		sql := script.CreateIndex(t.Name, x.Name, x.Unique, "", x.NewDef)
		if x.Primary { // a view may group by it
			sql += "; " + script.AddConstraint(t.Name, x.Name, "PRIMARY KEY USING INDEX "+sqltext.Ident(x.Name))
		}
		return sql
	})
	if err != nil || r.failed[&x.Object] || !x.Unique || x.Deferral != "" {
		return err
	}
	if err := r.probeClaim(ctx, t, x); err != nil {
		return err
	}
	if !x.Claim {
		r.warn(describe("index", &x.Object), "uses a generated column, or a custom function or type, so two upserts of one new key at the same moment may fail with a unique violation until finalize",
			"Have the application retry such upserts.")
	}
	return nil
}

func (r *rehearsal) probeClaim(ctx context.Context, t *model.Table, x *model.Index) error {
	probe, err := trigger.ClaimProbe(t, x)
	if err != nil {
		return err
	}
	objection, err := r.try(ctx, r.onClones(probe))
	x.Claim = x.Claim && objection == ""
	return err
}

func (r *rehearsal) views(ctx context.Context) error {
	for i, v := range r.Plan.Views {
		for _, source := range r.Plan.Views[:i] {
			for _, c := range source.Columns {
				if c.NewType == "bigint" && c.Type != "bigint" && sqltext.Mentions(v.Def, source.Name) {
					v.Uses = append(v.Uses, c.Name)
				}
			}
		}
		clone, err := r.scratch(ctx, v.On)
		if err != nil {
			return err
		}
		err = r.attempt(ctx, "view", &v.Object, func() string { return strings.Join(script.DefineView(v, model.Bigint), "; ") })
		if err != nil {
			return err
		}
		if r.failed[&v.Object] {
			delete(r.clones, v.On)
			continue
		}
		types, err := r.texts(ctx, `SELECT format_type(atttypid, atttypmod) FROM pg_attribute
			WHERE attrelid = $1::text::regclass AND attnum > 0 ORDER BY attnum`, clone.SQL())
		if err != nil {
			return err
		}
		for i := range v.Columns {
			v.Columns[i].NewType = types[i]
		}
	}
	return nil
}

func (r *rehearsal) policies(ctx context.Context) error {
	for _, p := range r.Plan.Policies {
		if _, cloned := r.clones[p.On]; !cloned {
			clone, err := r.scratch(ctx, p.On)
			if err != nil {
				return err
			}
			if _, err := r.try(ctx, fmt.Sprintf("CREATE TABLE %s (LIKE %s)", clone.SQL(), p.On.SQL())); err != nil {
				return err
			}
		}
		if err := r.attempt(ctx, "policy", &p.Object, func() string { return script.CreatePolicy(p, model.Bigint) }); err != nil {
			return err
		}
	}
	for _, x := range r.Plan.Statistics {
		clone, err := r.scratch(ctx, model.Name{Schema: x.Schema, Rel: x.Name})
		if err != nil {
			return err
		}
		if err := r.attempt(ctx, "statistics", &x.Object, func() string { return x.NewDef }); err != nil {
			return fmt.Errorf("%s: %w", clone.Rel, err)
		}
	}
	return nil
}
