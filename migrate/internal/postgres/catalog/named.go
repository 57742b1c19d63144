package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Named is a relation, a function or a type. One with no name stands for a schema's operators.
type Named struct {
	model.Name
	// Trusted is set if its schema belongs to the connected role, or to a superuser.
	Trusted bool
}

// ObjectsNamed reads the objects that have one of the names, in any schema but PostgreSQL's own.
func ObjectsNamed(ctx context.Context, tx pgx.Tx, names []string) ([]*Named, error) {
	return read[Named](ctx, tx, "objects_named", pgx.StrictNamedArgs{"names": names})
}
