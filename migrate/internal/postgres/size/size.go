// Package size works out how much disk tables take in each state of a migration. It does no I/O:
// package storage reads the tables' figures for it.
//
// A row or an index entry is as wide as its average values, with PostgreSQL's headers and padding.
// rows.go and indexes.go turn those widths into pages, and estimate.go adds up each state.
package size

import (
	"math"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// pageBytes is PostgreSQL's usual page. Another size would change little but the rounding.
const pageBytes = 8192

// Table is a table or a partition that holds rows, as it is now.
type Table struct {
	Rows float64
	// HeapBytes is the pages of rows. OtherBytes is the rest, which is mostly the long values in TOAST.
	HeapBytes, OtherBytes int64
	// Fill is the share of a page that inserts may use.
	Fill    float64
	Columns []Column
	Indexes []Index
}

// Column is a column of a Table. A dropped one is always NULL.
type Column struct {
	Name string
	// Width is the average bytes of a value that is not NULL, and Align what its offset is a multiple of.
	Width, Align int
	NullShare    float64
	// Distinct counts the different values. It is zero if that is not known.
	Distinct float64
}

// Index is an index of a Table.
type Index struct {
	Bytes int64
	Fill  float64
	// Columns is what an entry holds. It is empty unless this is a B-tree of plain columns.
	Columns []string
	// Uses lists every column that it mentions.
	Uses    []string
	Primary bool
	// Deduplicates is set if the rows that have equal keys share an entry.
	Deduplicates bool
}

// Now returns what the table takes now.
func (t *Table) Now() run.Size {
	now := run.Size{Rows: t.HeapBytes + t.OtherBytes}
	for _, x := range t.Indexes {
		now.Indexes += x.Bytes
	}
	return now
}

// Reclaimable estimates what a rewrite of the table and its indexes would free.
func (t *Table) Reclaimable() int64 {
	freed := gain(t.HeapBytes, t.packedHeap(t.Columns))
	for _, x := range t.Indexes {
		freed += gain(x.Bytes, t.packedIndex(x))
	}
	return freed
}

// gain returns the difference of two sizes, or zero if that is within the error of an estimate.
func gain(now, packed int64) int64 {
	if now-packed <= now/10+pageBytes {
		return 0
	}
	return now - packed
}

func alignUp(offset, align int) int { return (offset + align - 1) / align * align }

func wholePages(pages float64) int64 { return int64(math.Ceil(pages)) * pageBytes }
