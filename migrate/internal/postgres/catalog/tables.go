package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Table is any table of the application, migrating or not.
type Table struct {
	model.Name
	OID         uint32
	Partitioned bool
	Partition   bool
	Inherits    bool // It has a parent or a child.
	Typed       bool
	Owner       string
	// Owned, MayCreate and Readable say whether this role may alter the table, create in its schema,
	// and read all of its rows.
	Owned       bool
	MayCreate   bool
	Readable    bool
	RowSecurity bool
	Rows        int64 // An estimate, which is negative if there is none.
	Bytes       int64
	PrimaryKey  []string
	// BeforeTriggers lists the users' row triggers that fire before an insert or an update.
	BeforeTriggers     []string
	Rules              []string
	HasReplicaIdentity bool
	Subscribed         bool

	Columns []*Column     `db:"-"`
	Grants  []model.Grant `db:"-"`
}

// Column is a column of a Table.
type Column struct {
	TableOID uint32
	Name     string
	Num      int
	Type     string
	// Base is the type without its length or its domains.
	Base string
	// Domain is set if the type is a domain or an array of one, and DomainChecks if that has constraints.
	Domain       bool
	DomainChecks bool
	Length       int // Zero if the type sets none.
	Generated    bool
	// Default is the column's own, or else its domain's. OverridesDomain is set if both have one.
	Default         string
	OverridesDomain bool
	NotNull         bool
	// These three describe the NOT NULL constraint, which is an object of its own from PostgreSQL 18 on.
	NotNullName      string
	NotNullNoInherit bool
	NotNullComment   string

	Comment string
	// Settings are clauses of ALTER COLUMN, such as a statistics target.
	Settings []string

	Grants []model.Grant `db:"-"`
}

// Tables reads every table of the application, oldest first.
func Tables(ctx context.Context, tx pgx.Tx) ([]*Table, error) { return readTables(ctx, tx, nil, true) }

// TablesNamed reads those of the named tables that exist.
func TablesNamed(ctx context.Context, tx pgx.Tx, names []model.Name) ([]*Table, error) {
	return readTables(ctx, tx, names, false)
}

func readTables(ctx context.Context, tx pgx.Tx, names []model.Name, all bool) ([]*Table, error) {
	args := byName(names)
	args["all"] = all
	args["ours"] = model.OursPattern
	tables, err := read[Table](ctx, tx, "tables", args)
	if err != nil {
		return nil, err
	}
	var oids []uint32
	byOID := map[uint32]*Table{}
	for _, t := range tables {
		oids = append(oids, t.OID)
		byOID[t.OID] = t
	}
	grants, err := readGrants(ctx, tx, oids)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		t.Grants = grants[t.OID]
	}
	columns, err := read[Column](ctx, tx, "columns", pgx.StrictNamedArgs{"oids": oids})
	if err != nil {
		return nil, err
	}
	for _, c := range columns {
		t := byOID[c.TableOID]
		t.Columns = append(t.Columns, c)
		for _, g := range t.Grants {
			if g.Column == c.Name {
				c.Grants = append(c.Grants, g)
			}
		}
	}
	return tables, nil
}

type grantRow struct {
	OID       uint32
	Role      string
	Privilege string
	Column    string
	Grantable bool
}

// readGrants returns the grants on each of the relations and on its columns.
func readGrants(ctx context.Context, tx pgx.Tx, oids []uint32) (map[uint32][]model.Grant, error) {
	rows, err := read[grantRow](ctx, tx, "grants", pgx.StrictNamedArgs{"oids": oids})
	grants := map[uint32][]model.Grant{}
	for _, row := range rows {
		grant := model.Grant{Role: row.Role, Privilege: row.Privilege, Column: row.Column, Grantable: row.Grantable}
		grants[row.OID] = append(grants[row.OID], grant)
	}
	return grants, err
}

// Link is the columns that a foreign key joins.
type Link struct {
	TableOID      uint32
	Columns       []string
	ParentOID     uint32
	ParentColumns []string
	Valid         bool
}

// Links reads every foreign key of the database.
func Links(ctx context.Context, tx pgx.Tx) ([]*Link, error) { return read[Link](ctx, tx, "links", nil) }

// Unvalidated is a NOT VALID check or NOT NULL constraint, which every update of a row must pass.
type Unvalidated struct {
	model.Name
	Kind       string // "check" or "constraint"
	Constraint string
	Condition  string
}

// UnvalidatedOn reads the unvalidated constraints of the given tables.
func UnvalidatedOn(ctx context.Context, tx pgx.Tx, tables []model.Name) ([]*Unvalidated, error) {
	return read[Unvalidated](ctx, tx, "unvalidated_constraints", byName(tables))
}

// ParentsWithUniques lists, of the given tables, the parents of foreign keys that have a unique column
// outside the primary key, and no BEFORE UPDATE row trigger of the user's.
func ParentsWithUniques(ctx context.Context, tx pgx.Tx, tables []model.Name) ([]string, error) {
	args := byName(tables)
	args["ours"] = model.OursPattern
	return readTexts(ctx, tx, "parents_with_uniques", args)
}
