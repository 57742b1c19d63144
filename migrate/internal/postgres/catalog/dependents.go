package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// ColumnName names a column as it is called now.
type ColumnName struct {
	Table  model.Name
	Column string
}

// MigratingColumns returns the columns that bear the migrating names in the given tables.
func MigratingColumns(tables []*model.Table) []ColumnName {
	var names []ColumnName
	for _, t := range tables {
		for _, c := range t.Columns {
			names = append(names, ColumnName{t.Name, c.Name})
		}
	}
	return names
}

// Dependents is everything that depends on some columns, directly or through views.
type Dependents struct {
	model.Dependents
	model.TableDependents
	// OtherUniques are the tables' unique indexes that use none of the columns, and whose keys a
	// trigger can work out.
	OtherUniques []*model.Index
	// Sources lists the tables and views that each view and policy reads directly. A policy's own
	// table is among them.
	Sources map[model.ObjectID][]model.Name
	// Functions holds the signatures of the functions that are bound to a column or to a view.
	Functions []string
	// KeysOnIndexes describes the foreign keys on other columns that rest on one of the Indexes.
	KeysOnIndexes []string
	// Others describes the objects of every other kind.
	Others []string
}

// ReadDependents reads what depends on the columns. It passes over columns that do not exist, and
// over the migration's own views, which ourViews lists.
func ReadDependents(ctx context.Context, tx pgx.Tx, columns []ColumnName, ourViews []model.Name) (*Dependents, error) {
	r := &dependentsReader{tx: tx, oids: map[model.ObjectKind][]uint32{}}
	r.uses = map[address][]string{}
	r.ids = map[address]model.ObjectID{}
	if err := r.find(ctx, columns, ourViews); err != nil {
		return nil, err
	}
	for _, readKind := range []func(context.Context) error{
		r.indexes, r.checks, r.triggers, r.foreignKeys, r.views, r.policies, r.statistics, r.sources,
	} {
		if err := readKind(ctx); err != nil {
			return nil, err
		}
	}
	return &r.found, nil
}

// address identifies an object in the catalogs.
type address struct {
	Kind model.ObjectKind
	OID  uint32
}

// dependentsReader first finds which objects depend on the columns, and then reads each kind.
type dependentsReader struct {
	tx    pgx.Tx
	oids  map[model.ObjectKind][]uint32
	uses  map[address][]string
	ids   map[address]model.ObjectID
	found Dependents
}

type dependentRow struct {
	Kind        model.ObjectKind
	OID         uint32
	Uses        []string
	Description string
}

func (r *dependentsReader) find(ctx context.Context, columns []ColumnName, ourViews []model.Name) error {
	var tables []model.Name
	var names []string
	for _, c := range columns {
		tables = append(tables, c.Table)
		names = append(names, c.Column)
	}
	args := byName(tables)
	args["columns"] = names
	args["our_schemas"], args["our_rels"] = split(ourViews)
	rows, err := read[dependentRow](ctx, r.tx, "dependents", args)
	for _, row := range rows {
		switch row.Kind {
		case "function":
			r.found.Functions = append(r.found.Functions, row.Description)
		case model.OtherObject:
			r.found.Others = append(r.found.Others, row.Description)
		default:
			r.oids[row.Kind] = append(r.oids[row.Kind], row.OID)
			r.uses[address{row.Kind, row.OID}] = row.Uses
		}
	}
	return err
}

// objectRow holds the columns that the query of every kind has.
type objectRow struct {
	OID     uint32
	Schema  string
	Rel     string
	Name    string
	Def     string
	Comment string
}

func (r *dependentsReader) object(kind model.ObjectKind, row objectRow) model.Object {
	o := model.Object{
		On:      model.Name{Schema: row.Schema, Rel: row.Rel},
		Name:    row.Name,
		Def:     row.Def,
		Comment: row.Comment,
		Uses:    r.uses[address{kind, row.OID}],
	}
	r.ids[address{kind, row.OID}] = o.IDAs(kind)
	return o
}

type sourceRow struct {
	Kind model.ObjectKind
	OID  uint32
	model.Name
}

func (r *dependentsReader) sources(ctx context.Context) error {
	r.found.Sources = map[model.ObjectID][]model.Name{}
	views, policies := r.oids[model.ViewObject], r.oids[model.PolicyObject]
	if len(views)+len(policies) == 0 {
		return nil
	}
	rows, err := read[sourceRow](ctx, r.tx, "sources", pgx.StrictNamedArgs{"views": views, "policies": policies})
	for _, row := range rows {
		id := r.ids[address{row.Kind, row.OID}]
		r.found.Sources[id] = append(r.found.Sources[id], row.Name)
	}
	return err
}
