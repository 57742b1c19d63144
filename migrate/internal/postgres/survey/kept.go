package survey

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// StillThere returns those of an earlier migration's column names that still stand for a column.
func StillThere(ctx context.Context, tx pgx.Tx, names []string) ([]string, error) {
	db, err := open(ctx, tx, nil)
	if err != nil {
		return nil, err
	}
	return model.Filter(names, func(name string) bool {
		_, err := findColumns(db.tables, sqltext.Path(name))
		return err == nil
	}), nil
}
