package piece

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

//go:embed sql/reads.sql
var readsSQL string

// ReadTies finds the ties of a plan's parts, whichever shape each has.
func ReadTies(ctx context.Context, tx pgx.Tx, p *model.Plan) (Ties, error) {
	ties, err := readDependencies(ctx, tx, p)
	if err != nil {
		return Ties{}, fmt.Errorf("read what the views and policies depend on: %w", err)
	}
	functions, err := readFunctions(ctx, tx)
	if err != nil {
		return Ties{}, fmt.Errorf("read the functions: %w", err)
	}
	relations, err := catalog.RelationNames(ctx, tx)
	if err != nil {
		return Ties{}, fmt.Errorf("read the names of the tables: %w", err)
	}
	ties.Together = append(ties.Together, tiesOfCode(p, functions, relations)...)
	return ties, nil
}

// readDependencies returns the ties that PostgreSQL keeps track of.
func readDependencies(ctx context.Context, tx pgx.Tx, p *model.Plan) (Ties, error) {
	isPart := map[model.ObjectID]bool{}
	for _, part := range p.Parts() {
		isPart[part] = true
	}
	ties := Ties{Reads: map[model.ObjectID]model.Piece{}}
	var reader model.ObjectID
	var read model.Name
	var groupsByKey bool
	rows, _ := tx.Query(ctx, readsSQL) // ForEachRow reports the error.
	columns := []any{&reader.Kind, &reader.On.Schema, &reader.On.Rel, &reader.Name, &read.Schema, &read.Rel, &groupsByKey}
	_, err := pgx.ForEachRow(rows, columns, func() error {
		table, view := model.TableID(read), model.ObjectID{Kind: model.ViewObject, On: read}
		switch {
		case !isPart[reader]:
		case isPart[view]:
			// A view cannot be dropped under its reader, nor a primary key under one that groups by it.
			ties.Together = append(ties.Together, model.Piece{reader, view})
		case isPart[table] && groupsByKey:
			ties.Together = append(ties.Together, model.Piece{reader, table})
		case isPart[table]:
			ties.Reads[reader] = append(ties.Reads[reader], table)
		}
		return nil
	})
	return ties, err
}
