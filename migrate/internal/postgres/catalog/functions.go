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
	Result        string
	Body          string
	// HasSearchPath is set if the function sets a search path of its own.
	HasSearchPath bool
	Owned         bool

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
	functions, err := read[Function](ctx, tx, "functions", nil)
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
