package storage

import (
	"context"
	"embed"
	"encoding/json"

	"github.com/jackc/pgx/v5"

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
	// One message also frees the table's lock, which keeps a thousand samples quick.
	results, err := tx.Conn().PgConn().Exec(ctx,
		"SAVEPOINT sample; SET LOCAL enable_seqscan = off; "+query+"; ROLLBACK TO sample; RELEASE sample").ReadAll()
	if err != nil {
		return err
	}
	var found struct {
		Rows float64
		// For each column, these count the values that are not NULL, and give their average width.
		Values []float64
		Widths []int
	}
	if err := json.Unmarshal(results[2].Rows[0][0], &found); err != nil || found.Rows == 0 {
		return err
	}
	r.NotedRows, r.NotedPages = found.Rows, sampled
	for i, c := range columns {
		c.Analyzed, c.Width, c.NullShare = true, found.Widths[i], 1-found.Values[i]/found.Rows
	}
	return nil
}
