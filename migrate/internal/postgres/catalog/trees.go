package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Tree is a view, policy, check, index or trigger as PostgreSQL has parsed it.
type Tree struct {
	model.Name // The view, or the object's table.
	OID        uint32
	Kind       model.ObjectKind
	Object     string
	Unique     bool
	// Main is a view's query, a check, a policy's USING, an index's expressions or a trigger's WHEN.
	// Extra is a policy's WITH CHECK or an index's predicate. Either is a pg_node_tree, or empty.
	Main, Extra string
}

// ID identifies the object.
func (t *Tree) ID() model.ObjectID { return model.ObjectID{Kind: t.Kind, On: t.Name, Name: t.Object} }

// Trees reads the trees of the whole application.
func Trees(ctx context.Context, tx pgx.Tx) ([]*Tree, error) {
	return read[Tree](ctx, tx, "trees", pgx.StrictNamedArgs{"relation": nil})
}

// TreesOf reads the trees of one table or view.
func TreesOf(ctx context.Context, tx pgx.Tx, relation model.Name) ([]*Tree, error) {
	return read[Tree](ctx, tx, "trees", pgx.StrictNamedArgs{"relation": relation.SQL()})
}

// Relation is a table or view that a tree names by an OID.
type Relation struct {
	model.Name
	OID, RowType uint32
	// Columns has a name for each column number, including those of dropped columns.
	Columns []string
}

// Column returns the name of a column, or the empty string if none has that number.
func (r *Relation) Column(number int) string {
	if number < 1 || number > len(r.Columns) {
		return ""
	}
	return r.Columns[number-1]
}

// Relations reads the relations that have the given OIDs or row types.
func Relations(ctx context.Context, tx pgx.Tx, oids, rowTypes []uint32) ([]*Relation, error) {
	return read[Relation](ctx, tx, "relations", pgx.StrictNamedArgs{"oids": oids, "types": rowTypes})
}

// Routine is a function or an operator that a tree names by its OID.
type Routine struct {
	model.Name
	OID            uint32
	IsOperator     bool
	ReturnsBoolean bool
}

// Routines reads all functions and operators, built-in ones too.
func Routines(ctx context.Context, tx pgx.Tx) ([]*Routine, error) {
	return read[Routine](ctx, tx, "routines", nil)
}
