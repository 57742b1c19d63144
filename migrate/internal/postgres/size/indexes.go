package size

import (
	"math"
	"slices"
)

// The layout of a B-tree.
const (
	entryHeaderBytes = 8
	addressBytes     = 6 // An entry that several rows share lists them, at this much each.
	maxRowsPerEntry  = 130
	leafRoomBytes    = pageBytes - 40
	defaultIndexFill = 0.9
	// splitFill is how full its pages end up when entries arrive in no order.
	splitFill = 0.69
)

// btreeBytes returns the size of a newly built index on a table that has these columns.
func btreeBytes(x Index, rows float64, columns []Column) int64 {
	var held []Column
	for _, name := range x.Columns {
		if i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }); i >= 0 {
			held = append(held, columns[i])
		}
	}
	entry := pointerBytes + entryHeaderBytes + valuesBytes(held)
	entries := rows
	if sharing := rowsPerEntry(rows, held); x.Deduplicates && sharing > 1 {
		entry += float64(alignUp(int(math.Round(sharing))*addressBytes, maxAlign))
		entries /= sharing
	}
	const metaAndRoot = 2
	return wholePages(metaAndRoot + entries*entry/(leafRoomBytes*x.Fill))
}

// rowsPerEntry returns how many rows have the same key, or 1 if that is hardly more or is not known.
func rowsPerEntry(rows float64, key []Column) float64 {
	keys := 1.0
	for _, c := range key {
		keys *= c.Distinct
	}
	if keys == 0 || rows < 1.5*keys {
		return 1
	}
	return min(rows/keys, maxRowsPerEntry)
}

// packedIndex returns the size of an index if it were built again. One that is smaller than its
// columns suggest, as a partial one is, stays as it is. So does one that is no plain B-tree.
func (t *Table) packedIndex(x Index) int64 {
	if len(x.Columns) == 0 {
		return x.Bytes
	}
	return min(btreeBytes(x, t.Rows, t.Columns), x.Bytes)
}

// twinIndex returns the size of an index if it were built on these columns in place of the table's.
func (t *Table) twinIndex(x Index, columns []Column) int64 {
	if len(x.Columns) == 0 {
		return x.Bytes
	}
	ratio := float64(btreeBytes(x, t.Rows, columns)) / float64(btreeBytes(x, t.Rows, t.Columns))
	return wholePages(ratio * float64(t.packedIndex(x)) / pageBytes)
}

// swollenIndex returns the size of an index once a share of the rows has moved, each with a second entry.
func (t *Table) swollenIndex(x Index, moved float64) int64 {
	packed := float64(t.packedIndex(x))
	entries := packed * x.Fill * (1 + moved)
	if entries <= float64(x.Bytes) {
		return x.Bytes
	}
	return max(wholePages(entries/splitFill/pageBytes), x.Bytes)
}
