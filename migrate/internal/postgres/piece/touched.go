package piece

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
)

//go:embed sql/touched.sql
var touchedSQL string

// Touched returns the views and policies that the user has altered since their piece of the cutover.
func Touched(ctx context.Context, tx pgx.Tx, p *model.Plan) ([]model.ObjectID, error) {
	parts := model.Filter(p.Parts(), func(part model.ObjectID) bool {
		return part.Kind == model.ViewObject || part.Kind == model.PolicyObject
	})
	var relations, policies []string
	for _, part := range parts {
		relations = append(relations, part.On.SQL())
		policies = append(policies, part.Name)
	}
	rows, _ := tx.Query(ctx, touchedSQL, relations, policies, state.SwapSteps(parts, model.Bigint))
	positions, err := pgx.CollectRows(rows, pgx.RowTo[int]) // It reports the query's error too.
	if err != nil {
		return nil, fmt.Errorf("look for changes since the cutover began: %w", err)
	}
	var touched []model.ObjectID
	for _, position := range positions {
		touched = append(touched, parts[position-1])
	}
	return touched, nil
}
