package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// ManagedTables returns the tables whose rows an extension keeps elsewhere, each with what that
// makes it, such as "TimescaleDB hypertable".
func ManagedTables(ctx context.Context, tx pgx.Tx) (map[model.Name]string, error) {
	type managedRow struct {
		model.Name
		What string
	}
	// Each extension's query is in a file of its name, and can run only where it is installed.
	extensions, err := readTexts(ctx, tx, "extensions", nil)
	if err != nil {
		return nil, err
	}
	managed := map[model.Name]string{}
	for _, extension := range extensions {
		rows, err := read[managedRow](ctx, tx, extension+"_tables", nil)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			managed[row.Name] = row.What
		}
	}
	return managed, nil
}
