package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// ToolTable is a table in which a migration tool may keep its versions.
type ToolTable struct {
	model.Name
	OID     uint32
	Columns []string
	// Namesakes lists the other schemas that have a relation of this name.
	Namesakes []string
	// MayName and MayCopy say whether the connected role could make a view of it, and a copy with a trigger.
	MayName, MayCopy bool
	Grants           []model.Grant `db:"-"`
}

// ToolTables reads the tables that have one of the names or one of the columns. It leaves out stand-ins.
func ToolTables(ctx context.Context, tx pgx.Tx, names, columns []string) ([]*ToolTable, error) {
	tables, err := read[ToolTable](ctx, tx, "tool_tables",
		pgx.StrictNamedArgs{"names": names, "columns": columns, "mark": model.StandInTrigger})
	if len(tables) == 0 {
		return nil, err
	}
	var oids []uint32
	for _, t := range tables {
		oids = append(oids, t.OID)
	}
	grants, err := readGrants(ctx, tx, oids)
	for _, t := range tables {
		t.Grants = grants[t.OID]
	}
	return tables, err
}

// StandIns reads the stand-ins that exist.
func StandIns(ctx context.Context, tx pgx.Tx) ([]model.StandIn, error) {
	rows, err := read[struct {
		model.Name
		IsCopy bool
	}](ctx, tx, "stand_ins", pgx.StrictNamedArgs{"mark": model.StandInTrigger})
	var standIns []model.StandIn
	for _, row := range rows {
		standIns = append(standIns, model.StandIn{Name: row.Name, Copy: row.IsCopy})
	}
	return standIns, err
}

// SchemaContents is what is in a schema.
type SchemaContents struct {
	Schema string
	// Objects describes all but the stand-ins, as in "table public_uuid.notes".
	Objects []string
}

// Contents reads what is in those of the schemas that exist.
func Contents(ctx context.Context, tx pgx.Tx, schemas []string) ([]*SchemaContents, error) {
	return read[SchemaContents](ctx, tx, "schema_contents",
		pgx.StrictNamedArgs{"schemas": schemas, "mark": model.StandInTrigger, "prefix": model.StandInPrefix})
}
