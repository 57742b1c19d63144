package storage

import (
	"context"
	"embed"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

//go:embed sql/sample.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

// samplePages is the most that a sample reads.
const samplePages = 50

// sample reads some rows, and puts what they show in place of the statistics.
func (r *relation) sample(ctx context.Context, tx pgx.Tx) error {
	var columns []*column
	var names []string
	for i := range r.Columns {
		if c := &r.Columns[i]; !c.Absent {
			columns = append(columns, c)
			names = append(names, c.Name)
		}
	}
	sampled := min(r.pages(), samplePages)
	query, err := sqltext.Render(templates, "sample", struct {
		Table          string
		Columns        []string
		Pages, Sampled int64
	}{r.SQL(), names, r.pages(), sampled})
	if err != nil {
		return err
	}
	var rows float64
	var values []float64
	var widths []int
	// Undoing frees the table's lock at once.
	err = catalog.Undoing(ctx, tx, "SET LOCAL enable_seqscan = off", func() error {
		return tx.QueryRow(ctx, query, pgx.QueryExecModeSimpleProtocol).Scan(&rows, &values, &widths)
	})
	if err != nil || rows == 0 {
		return err
	}
	r.NotedRows, r.NotedPages = rows, sampled
	for i, c := range columns {
		c.Analyzed, c.Width, c.NullShare = true, widths[i], 1-values[i]/rows
	}
	return nil
}
