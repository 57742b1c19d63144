package survey

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

var countsRows = regexp.MustCompile(`count\([^()]+\.\*\)`)

// dependents is everything that hangs on the columns that now bear the migrating names.
type dependents struct {
	model.Dependents
	model.TableDependents
	Functions []string
	Others    []string
	// Leaning lists foreign keys on other columns that use an index which will be replaced.
	Leaning []string
	uniques []*model.Index
}

func queryDependents(ctx context.Context, tx pgx.Tx, plan *model.Plan, ours []model.Name) (*dependents, error) {
	var tables, columns, views []string
	for _, t := range plan.Tables {
		for _, c := range t.Columns {
			tables, columns = append(tables, t.SQL()), append(columns, c.Name)
		}
	}
	for _, name := range ours {
		views = append(views, name.SQL())
	}
	var d dependents
	if err := tx.QueryRow(ctx, expand(dependentsSQL), tables, columns, views, model.OursPattern).Scan(&d); err != nil {
		return nil, fmt.Errorf("read what depends on the keys: %w", err)
	}
	for _, x := range d.Indexes {
		if x.Def = indexTail(x.Def); x.Uses == nil && x.Claim {
			d.uniques = append(d.uniques, x)
		}
	}
	d.Indexes = slices.DeleteFunc(d.Indexes, func(x *model.Index) bool { return x.Uses == nil })
	return &d, nil
}

func indexTail(def string) string {
	_, tail, _ := sqltext.Cut(def, "USING")
	return tail
}

// usable reports whether the role may at least look the plan's tables up by name.
func (s *survey) usable() bool {
	return !slices.ContainsFunc(s.Plan.Tables, func(t *model.Table) bool { return !s.table(t.Name).Readable })
}

// readDependents adds the dependents to the plan, and refuses the kinds that it cannot carry over.
func (s *survey) readDependents(ctx context.Context) error {
	if !s.usable() {
		return nil // already refused
	}
	d, err := queryDependents(ctx, s.tx, s.Plan, s.ours)
	if err != nil {
		return err
	}
	s.Plan.Fingerprint = fingerprint(s.Plan, s.tables, d, false)
	s.Plan.Dependents, s.functions = d.Dependents, d.Functions
	for i, x := range d.Indexes {
		x.Serial = i + 1
		t := s.Plan.Table(x.On)
		t.Indexes = append(t.Indexes, x)
		if x.Deferral == "" {
			continue
		}
		if x.Primary {
			s.block(describe("primary key", &x.Object), "is deferrable, which its stand-in index cannot be", "Make it NOT DEFERRABLE first.")
		} else {
			s.warn(describe("constraint", &x.Object), "is deferrable, but its bigint twin is checked at once while it is being built, and until finalize SET CONSTRAINTS does not reach the twin by name",
				"Run start when nothing relies on deferring it, and have the application use SET CONSTRAINTS ALL.")
		}
	}
	for _, x := range d.uniques {
		t := s.Plan.Table(x.On)
		t.OtherUniques = append(t.OtherUniques, x)
	}
	for _, key := range d.Leaning {
		s.block(key, "relies on a unique index that includes a migrating column, and so will be replaced",
			"Take that column out of the index's INCLUDE list, or drop the foreign key until the migration is over.")
	}
	for i, k := range d.Checks {
		k.Serial = i + 1
		t := s.Plan.Table(k.On)
		t.Checks = append(t.Checks, k)
	}
	for _, g := range d.Triggers {
		t := s.Plan.Table(g.On)
		t.Triggers = append(t.Triggers, g)
	}
	for _, other := range d.Others {
		s.block(other, "depends on a migrating column, and is of a kind that cannot be carried over",
			"Drop it before the migration, and make it again on the bigint columns afterwards.")
	}
	s.warnOfViews()
	return s.checkOwners(ctx)
}

func (s *survey) warnOfViews() {
	for _, v := range s.Plan.Views {
		if v.Materialized && v.Populated {
			s.warn(describe("materialised view", &v.Object), "cannot be read from the cutover until its refresh, which follows at once", "Cut over when that pause does no harm.")
		}
		if strings.Count(v.Def, ".*") > len(countsRows.FindAllString(v.Def, -1)) {
			s.warn(describe("view", &v.Object), "uses whole rows, which hold both columns of each pair until finalize", "Name the columns that it needs.")
		}
	}
	if len(s.Plan.Views) > 0 {
		s.warn("each view that follows the keys", "is read-only for the new application before the cutover, and for the old one after it",
			"Have applications write to the tables meanwhile.")
	}
}

// checkOwners makes sure that the role can drop and make again the objects outside the migrating tables.
func (s *survey) checkOwners(ctx context.Context) error {
	var names []model.Name
	for _, v := range s.Plan.Views {
		names = append(names, v.On)
	}
	for _, p := range s.Plan.Policies {
		names = append(names, p.On)
	}
	for _, x := range s.Plan.Statistics {
		names = append(names, model.Name{Schema: x.Schema, Rel: x.Name})
	}
	foreign, err := s.texts(ctx, `SELECT DISTINCT format('%I.%I', nspname, rel) FROM json_to_recordset($1) AS wanted (schema name, rel name)
		JOIN pg_namespace n ON nspname = schema
		JOIN (SELECT relnamespace, relname, relowner FROM pg_class UNION ALL SELECT stxnamespace, stxname, stxowner FROM pg_statistic_ext) c
			ON relnamespace = n.oid AND relname = rel
		WHERE NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE')
			AND (has_schema_privilege(relowner, n.oid, 'CREATE') OR current_setting('is_superuser')::bool))`, append([]model.Name{}, names...))
	for _, name := range foreign {
		s.block(name, "depends on a migrating column, and this role cannot make it again",
			"Connect as its owner or a member of that role, and grant both CREATE on its schema.")
	}
	return err
}

// describe names an object for a person.
func describe(kind string, o *model.Object) string {
	if o.Name == o.On.Rel && (kind == "view" || kind == "materialised view") {
		return kind + " " + o.On.String()
	}
	return kind + " " + sqltext.Display(o.Name) + " on " + o.On.String()
}
