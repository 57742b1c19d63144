package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Definitions returns the definitions of a table's indexes and checks, as package model keeps them.
func Definitions(ctx context.Context, tx pgx.Tx, table model.Name) (indexes, checks map[string]string, err error) {
	type definitionRow struct {
		IsIndex bool
		Name    string
		Def     string
	}
	rows, err := read[definitionRow](ctx, tx, "definitions", pgx.StrictNamedArgs{"table": table.SQL()})
	indexes, checks = map[string]string{}, map[string]string{}
	for _, row := range rows {
		if row.IsIndex {
			_, indexes[row.Name], _ = sqltext.Cut(row.Def, "USING")
		} else {
			checks[row.Name] = row.Def
		}
	}
	return indexes, checks, err
}

// ColumnTypes returns the types of a relation's columns, in order.
func ColumnTypes(ctx context.Context, tx pgx.Tx, relation model.Name) ([]string, error) {
	return readTexts(ctx, tx, "column_types", pgx.StrictNamedArgs{"relation": relation.SQL()})
}
