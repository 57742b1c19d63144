package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Function is a function or procedure of the application.
type Function struct {
	model.Name
	OID       uint32
	Signature string
	Language  string
	// ArgumentNames and ArgumentTypes cover the output arguments too. A name may be empty.
	ArgumentNames []string
	ArgumentTypes []string
	// ArgumentModes are as in pg_proc.
	ArgumentModes []string
	Result        string
	Body          string
	// HasSearchPath is set if the function sets a search path of its own, which SearchPath then lists.
	HasSearchPath bool
	SearchPath    string
	// IndexedTables are the OIDs of the tables whose indexes call it.
	IndexedTables []uint32
	// InPolicy is set if a row security policy calls it.
	InPolicy bool
	Owned    bool

	Triggers []*Caller `db:"-"`
}

// Caller is a trigger that calls a function.
type Caller struct {
	model.Name  // Its table or view.
	FunctionOID uint32
	Trigger     string
	// Arguments are the words that it passes, joined by spaces.
	Arguments string
	// Transitions are the names that it gives the old and the new rows.
	Transitions []string
}

// Functions reads the application's functions, with the triggers that call them.
func Functions(ctx context.Context, tx pgx.Tx) ([]*Function, error) {
	functions, err := read[Function](ctx, tx, "functions", pgx.StrictNamedArgs{"pin": model.PinMark})
	if err != nil {
		return nil, err
	}
	callers, err := read[Caller](ctx, tx, "callers", nil)
	byFunction := map[uint32][]*Caller{}
	for _, caller := range callers {
		byFunction[caller.FunctionOID] = append(byFunction[caller.FunctionOID], caller)
	}
	for _, f := range functions {
		f.Triggers = byFunction[f.OID]
	}
	return functions, err
}

// FunctionUser is an object that depends on a function. Its Name is that of its table or view, if it has one.
type FunctionUser struct {
	model.Name
	FunctionOID uint32
	Kind        model.ObjectKind
	// Object is its own name, which is empty for a view.
	Object      string
	Description string
}

// FunctionUsers reads what depends on the given functions.
func FunctionUsers(ctx context.Context, tx pgx.Tx, oids []uint32) ([]*FunctionUser, error) {
	return read[FunctionUser](ctx, tx, "function_users", pgx.StrictNamedArgs{"oids": oids})
}

// DefineFunction returns the statements that make a function.
func DefineFunction(ctx context.Context, tx pgx.Tx, oid uint32) ([]string, error) {
	return readTexts(ctx, tx, "function_definition", pgx.StrictNamedArgs{"oid": oid})
}

// DefineTriggers returns the statements that make a table's triggers, but for the named ones.
func DefineTriggers(ctx context.Context, tx pgx.Tx, table uint32, except []string) ([]string, error) {
	args := pgx.StrictNamedArgs{"table": table, "except": except, "ours": model.OursPattern}
	return readTexts(ctx, tx, "trigger_definitions", args)
}
