package survey

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Selection is what --tables and --skip stand for.
type Selection struct {
	Tables, Skip []model.Name
	// Named lists the tables of either flag that no wildcard brought in.
	Named []model.Name
}

// Select looks up the names of --tables and --skip, as a plan would.
func Select(ctx context.Context, tx pgx.Tx, c run.Choices) (Selection, error) {
	db, err := open(ctx, tx, nil)
	if err != nil {
		return Selection{}, err
	}
	r := &resolver{tables: db.tables}
	tables, namedTables := r.tableList("--tables", c.Tables)
	skip, namedSkip := r.tableList("--skip", c.Skip)
	selection := Selection{Tables: namesOf(tables), Skip: namesOf(skip)}
	selection.Named = namesOf(append(namedTables, namedSkip...))
	return selection, errors.Join(r.mistakes...)
}

func namesOf(tables []*table) []model.Name {
	var names []model.Name
	for _, t := range tables {
		names = append(names, t.Name)
	}
	return names
}
