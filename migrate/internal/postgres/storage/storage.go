// Package storage reads how much disk tables take and how wide their rows are, for package size.
// One query of the catalogs serves all the tables, and no more than one of them is locked at a time.
package storage

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/size"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

//go:embed sql/tables.sql
var tablesSQL string

// guessedWidth stands in for the width of values that could not be read. It is that of a UUID as text.
const guessedWidth = 37

// Options say how much to read.
type Options struct {
	// Rows asks for what an estimate needs: how many rows there are, and their columns.
	Rows bool
	// NoLocks takes every table for busy.
	NoLocks bool
}

// Table is one of the tables that were asked for.
type Table struct {
	Exists bool
	// Busy is set if some of it is locked, so that its sizes are those of the last VACUUM or ANALYZE.
	Busy bool
	// Pages counts the pages of rows.
	Pages int64
	// Reclaimable estimates what a rewrite would free, of the leaves whose rows are known.
	Reclaimable int64
	// Leaves holds the table itself, or else its partitions that hold rows.
	Leaves []*size.Table
}

// relation is a row of tables.sql.
type relation struct {
	Place int
	model.Name
	HoldsRows, Busy, Readable bool
	// NotedRows and NotedPages are from the last VACUUM or ANALYZE.
	NotedRows                        float64
	NotedPages                       int64
	PageBytes, HeapBytes, OtherBytes int64
	Fill                             float64
	Columns                          []column
	Indexes                          []size.Index
}

// column is as the catalogs have it: a negative Length is variable, and a negative Distinct a share of the rows.
type column struct {
	size.Column
	Length   int
	Analyzed bool
	// Absent is set on a dropped or a virtual column.
	Absent bool
}

// Read returns a Table for each name. The search path of tx must be pg_catalog.
func Read(ctx context.Context, tx pgx.Tx, names []model.Name, opts Options) ([]Table, error) {
	var schemas, rels []string
	for _, name := range names {
		schemas = append(schemas, name.Schema)
		rels = append(rels, name.Rel)
	}
	args := pgx.StrictNamedArgs{"schemas": schemas, "rels": rels, "columns": opts.Rows, "no_locks": opts.NoLocks}
	rows, _ := tx.Query(ctx, tablesSQL, args) // CollectRows reports the error.
	relations, err := pgx.CollectRows(rows, pgx.RowToAddrOfStructByName[relation])
	if err != nil {
		return nil, fmt.Errorf("read the tables' sizes: %w", err)
	}
	tables := make([]Table, len(names))
	for _, r := range relations {
		t := &tables[r.Place]
		t.Exists = true
		if !r.HoldsRows {
			continue
		}
		if opts.Rows && r.needsSample() {
			if err := r.sample(ctx, tx); err != nil {
				return nil, fmt.Errorf("sample the rows of %s: %w", r.Name, err)
			}
		}
		t.Busy = t.Busy || r.Busy
		t.Pages += r.pages()
		leaf := r.leaf()
		t.Leaves = append(t.Leaves, leaf)
		if opts.Rows && r.isAnalyzed() {
			t.Reclaimable += leaf.Reclaimable()
		}
	}
	return tables, nil
}

// Now returns what the table takes now.
func (t Table) Now() run.Size {
	var now run.Size
	for _, leaf := range t.Leaves {
		now.Rows += leaf.Now().Rows
		now.Indexes += leaf.Now().Indexes
	}
	return now
}

// SetRows corrects the leaves' estimates, in proportion, to a count of the whole table's rows.
func (t Table) SetRows(count int64) {
	var estimated float64
	for _, leaf := range t.Leaves {
		estimated += leaf.Rows
	}
	if estimated == 0 {
		return
	}
	for _, leaf := range t.Leaves {
		leaf.Rows *= float64(count) / estimated
	}
}

func (r *relation) pages() int64 { return r.HeapBytes / r.PageBytes }

func (r *relation) isAnalyzed() bool {
	return !slices.ContainsFunc(r.Columns, func(c column) bool { return !c.Analyzed && !c.Absent })
}

// needsSample reports whether the statistics are missing or old, and the rows are worth a query.
func (r *relation) needsSample() bool {
	const fewPages = 2
	hasGrown := r.pages() > r.NotedPages+r.NotedPages/4
	return r.Readable && !r.Busy && r.pages() > fewPages && (hasGrown || !r.isAnalyzed())
}

func (r *relation) leaf() *size.Table {
	t := &size.Table{HeapBytes: r.HeapBytes, OtherBytes: r.OtherBytes, Fill: r.Fill, Indexes: r.Indexes}
	for _, c := range r.Columns {
		t.Columns = append(t.Columns, c.completed())
	}
	rowsPerPage := t.RowsPerPage(t.Columns)
	if r.NotedPages > 0 && r.NotedRows >= 0 {
		rowsPerPage = r.NotedRows / float64(r.NotedPages)
	}
	t.Rows = rowsPerPage * float64(r.pages())
	for i, c := range t.Columns {
		if c.Distinct < 0 {
			t.Columns[i].Distinct *= -t.Rows
		}
	}
	return t
}

// completed fills in what the statistics leave unsaid.
func (c column) completed() size.Column {
	switch {
	case c.Absent:
		c.NullShare = 1
	case c.Length > 0:
		c.Width = c.Length
	case c.Analyzed:
		c.Align = size.VariableAlign(c.Width)
	default:
		c.Width, c.Align = guessedWidth, 1
	}
	return c.Column
}
