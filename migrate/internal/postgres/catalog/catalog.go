// Package catalog reads PostgreSQL's catalogs, and decides nothing. Each kind of object has one query
// in the folder sql, and one struct that its rows are scanned into.
//
// Every function runs inside the caller's transaction, and leaves it as it was: it keeps no lock, and
// it prints definitions with their names in full whatever the caller's search path is.
package catalog

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

//go:embed sql/*.sql
var queries embed.FS

// read runs the query sql/<name>.sql. Its columns and Row's fields match by name, less underscores.
func read[Row any](ctx context.Context, tx pgx.Tx, name string, args pgx.StrictNamedArgs) ([]*Row, error) {
	sql, err := queries.ReadFile("sql/" + name + ".sql")
	if err != nil {
		return nil, err
	}
	var found []*Row
	err = Undoing(ctx, tx, "SET LOCAL search_path = pg_catalog", func() (err error) {
		rows, _ := tx.Query(ctx, string(sql), args) // CollectRows reports the error.
		found, err = pgx.CollectRows(rows, pgx.RowToAddrOfStructByName[Row])
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the %s: %w", strings.ReplaceAll(name, "_", " "), err)
	}
	return found, nil
}

// readTexts is read for a query whose one column is named text.
func readTexts(ctx context.Context, tx pgx.Tx, name string, args pgx.StrictNamedArgs) ([]string, error) {
	rows, err := read[struct{ Text string }](ctx, tx, name, args)
	var texts []string
	for _, row := range rows {
		texts = append(texts, row.Text)
	}
	return texts, err
}

// Undoing runs the statements in setup and then work, and undoes both. That also frees the locks that
// they took, of which a server has too few for one transaction to hold every table and index.
// After an error the caller must roll the transaction back.
func Undoing(ctx context.Context, tx pgx.Tx, setup string, work func() error) error {
	if _, err := tx.Exec(ctx, "SAVEPOINT undoing; "+setup); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, "ROLLBACK TO undoing; RELEASE undoing")
	return err
}

// split returns names as two arrays, which a query joins again with unnest.
func split(names []model.Name) (schemas, rels []string) {
	for _, name := range names {
		schemas = append(schemas, name.Schema)
		rels = append(rels, name.Rel)
	}
	return schemas, rels
}

// byName returns the arguments of a query that takes only a list of names.
func byName(names []model.Name) pgx.StrictNamedArgs {
	schemas, rels := split(names)
	return pgx.StrictNamedArgs{"schemas": schemas, "rels": rels}
}
