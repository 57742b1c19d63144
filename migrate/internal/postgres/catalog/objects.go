package catalog

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// This file reads each kind of dependent. Package model says what the fields mean.

// printedAtOnce bounds how many views or policies one query prints, since it locks all that they read.
const printedAtOnce = 100

type indexRow struct {
	objectRow
	Unique            bool
	Primary           bool
	Constraint        bool
	ConstraintComment string
	Deferral          string
	Keys              []string
	Equals            []string
	Columns           []string
	Predicate         string
	NullsEqual        bool
	Claim             bool
	Tablespace        string
	Clustered         bool
	ReplicaIdentity   bool
}

func (r *dependentsReader) indexes(ctx context.Context) error {
	rows, err := read[indexRow](ctx, r.tx, "indexes", pgx.StrictNamedArgs{
		"oids": r.oids[model.IndexObject], "tables": r.oids[model.TableObject], "ours": model.OursPattern,
	})
	for _, row := range rows {
		x := &model.Index{
			Object: r.object(model.IndexObject, row.objectRow),
			Unique: row.Unique, Primary: row.Primary, Deferral: row.Deferral,
			Constraint: row.Constraint, ConstraintComment: row.ConstraintComment,
			Keys: row.Keys, Equals: row.Equals, Columns: row.Columns, Predicate: row.Predicate,
			NullsEqual: row.NullsEqual, Claim: row.Claim,
			Tablespace: row.Tablespace, Clustered: row.Clustered, ReplicaIdentity: row.ReplicaIdentity,
		}
		_, x.Def, _ = sqltext.Cut(x.Def, "USING")
		switch {
		case x.Uses != nil:
			r.found.Indexes = append(r.found.Indexes, x)
		case x.Claim:
			r.found.OtherUniques = append(r.found.OtherUniques, x)
		}
	}
	return err
}

type checkRow struct {
	objectRow
	Valid bool
}

func (r *dependentsReader) checks(ctx context.Context) error {
	rows, err := read[checkRow](ctx, r.tx, "checks", pgx.StrictNamedArgs{
		"oids": r.oids[model.CheckObject], "ours": model.OursPattern,
	})
	for _, row := range rows {
		check := &model.Check{Object: r.object(model.CheckObject, row.objectRow), Valid: row.Valid}
		r.found.Checks = append(r.found.Checks, check)
	}
	return err
}

type triggerRow struct {
	objectRow
	Enabled  string
	UpdateOf []string
}

func (r *dependentsReader) triggers(ctx context.Context) error {
	rows, err := read[triggerRow](ctx, r.tx, "triggers", pgx.StrictNamedArgs{
		"oids": r.oids[model.TriggerObject], "tables": r.oids[model.TableObject], "ours": model.OursPattern,
	})
	for _, row := range rows {
		r.found.Triggers = append(r.found.Triggers, &model.Trigger{
			Object:  r.object(model.TriggerObject, row.objectRow),
			Enabled: row.Enabled, UpdateOf: row.UpdateOf,
		})
	}
	return err
}

type foreignKeyRow struct {
	objectRow
	Valid         bool
	Columns       []string
	ParentSchema  string
	ParentRel     string
	ParentColumns []string
}

func (r *dependentsReader) foreignKeys(ctx context.Context) error {
	oids := r.oids[model.ForeignKeyObject]
	rows, err := read[foreignKeyRow](ctx, r.tx, "foreign_keys", pgx.StrictNamedArgs{
		"oids": oids, "ours": model.OursPattern,
	})
	if err != nil {
		return err
	}
	for _, row := range rows {
		key := &model.ForeignKey{
			Object:  r.object(model.ForeignKeyObject, row.objectRow),
			Columns: row.Columns, Valid: row.Valid,
			Parent: model.Name{Schema: row.ParentSchema, Rel: row.ParentRel}, ParentColumns: row.ParentColumns,
		}
		key.Uses = nil // They would mix the columns of two tables.
		r.found.ForeignKeys = append(r.found.ForeignKeys, key)
	}
	r.found.KeysOnIndexes, err = readTexts(ctx, r.tx, "keys_on_indexes", pgx.StrictNamedArgs{
		"oids": oids, "indexes": r.oids[model.IndexObject],
	})
	return err
}

type viewRow struct {
	objectRow
	Materialized bool
	Populated    bool
	Owner        string
	Columns      []string
	Types        []string
	Storage      string
	Parts        []string
	Notes        []string
}

func (r *dependentsReader) views(ctx context.Context) error {
	for oids := range slices.Chunk(r.oids[model.ViewObject], printedAtOnce) {
		rows, err := read[viewRow](ctx, r.tx, "views", pgx.StrictNamedArgs{"oids": oids})
		if err != nil {
			return err
		}
		grants, err := readGrants(ctx, r.tx, oids)
		if err != nil {
			return err
		}
		for _, row := range rows {
			v := &model.View{Object: r.object(model.ViewObject, row.objectRow)}
			v.Materialized = row.Materialized
			v.Parts = row.Parts
			v.ViewExtras = model.ViewExtras{
				Owner: row.Owner, Storage: row.Storage, Populated: row.Populated,
				Grants: grants[row.OID], Notes: row.Notes,
			}
			for i, name := range row.Columns {
				v.Columns = append(v.Columns, model.ViewColumn{Name: name, Type: row.Types[i]})
			}
			r.found.Views = append(r.found.Views, v)
		}
	}
	return nil
}

func (r *dependentsReader) policies(ctx context.Context) error {
	for oids := range slices.Chunk(r.oids[model.PolicyObject], printedAtOnce) {
		rows, err := read[objectRow](ctx, r.tx, "policies", pgx.StrictNamedArgs{"oids": oids})
		if err != nil {
			return err
		}
		for _, row := range rows {
			r.found.Policies = append(r.found.Policies, &model.Policy{Object: r.object(model.PolicyObject, *row)})
		}
	}
	return nil
}

type statisticsRow struct {
	objectRow
	OwnSchema string
	Owner     string
	Target    int
}

func (r *dependentsReader) statistics(ctx context.Context) error {
	oids := r.oids[model.StatisticsObject]
	rows, err := read[statisticsRow](ctx, r.tx, "statistics", pgx.StrictNamedArgs{"oids": oids})
	for _, row := range rows {
		r.found.Statistics = append(r.found.Statistics, &model.Statistic{
			Object: r.object(model.StatisticsObject, row.objectRow),
			Schema: row.OwnSchema, Owner: row.Owner, Target: row.Target,
		})
	}
	return err
}
