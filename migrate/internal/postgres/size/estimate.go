package size

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Estimate is the size in each state of a migration. Peak is the most while both shapes exist.
type Estimate struct {
	Today, Peak, Finalized, Retired, Rewritten run.Size
}

// The columns and the indexes of snowkey.map.
var (
	mapColumns = []Column{
		{Name: "uuid", Width: 16, Align: 1},
		{Name: "id", Width: 8, Align: 8},
		{Name: "spelling", NullShare: 1},
	}
	mapIndexes = []Index{
		{Columns: []string{"uuid", "id"}, Fill: defaultIndexFill},
		{Columns: []string{"id"}, Fill: defaultIndexFill},
	}
)

// MapBytes returns the size of a map with so many pairs.
func MapBytes(pairs int64) int64 {
	t := &Table{Rows: float64(pairs), Fill: 1}
	bytes := t.packedHeap(mapColumns)
	for _, x := range mapIndexes {
		bytes += btreeBytes(x, t.Rows, mapColumns)
	}
	return bytes
}

// SetMap gives the map's bytes today, and in all the later states.
func (e *Estimate) SetMap(today, later int64) {
	e.Today.Map = today
	for _, state := range []*run.Size{&e.Peak, &e.Finalized, &e.Retired, &e.Rewritten} {
		state.Map = later
	}
}

// Sizes returns the estimate, together with the states in which the map's pairs are forgotten.
func (e *Estimate) Sizes() *run.Sizes {
	forgotten := func(s run.Size) run.Size {
		s.Map = MapBytes(0)
		return s
	}
	return &run.Sizes{
		Today: e.Today, Peak: e.Peak, Finalized: e.Finalized,
		Retired: e.Retired, RetiredForget: forgotten(e.Retired),
		RetiredRewrite: e.Rewritten, RetiredForgetRewrite: forgotten(e.Rewritten),
	}
}

// Add counts a table, or one of its partitions, which is to migrate as planned.
func (e *Estimate) Add(t *Table, planned *model.Table) {
	now := t.Now()
	e.Today.Add(now.Rows, now.Indexes)
	moved := e.addRows(t, planned)
	for _, x := range t.Indexes {
		e.addIndex(t, planned, x, moved)
	}
}

// addRows returns the share of the rows that the backfill moves.
func (e *Estimate) addRows(t *Table, planned *model.Table) (moved float64) {
	// The twins come last in a row. A dropped column keeps its place there, as a NULL.
	withTwins, twinsOnly := slices.Clone(t.Columns), slices.Clone(t.Columns)
	for i, c := range t.Columns {
		if migrating := planned.Column(c.Name); migrating != nil {
			withTwins = append(withTwins, twin(c, migrating.Kind))
			twinsOnly = append(twinsOnly, twin(c, migrating.Kind))
			twinsOnly[i].NullShare = 1
		}
	}
	moved = t.movedShare(withTwins)
	filled := t.HeapBytes + wholePages(moved*t.Rows/t.RowsPerPage(withTwins)) + t.OtherBytes

	// Dropping a column frees nothing until the table is rewritten.
	e.Peak.Rows += filled
	e.Finalized.Rows += filled
	e.Retired.Rows += filled
	e.Rewritten.Rows += t.packedHeap(twinsOnly) + t.OtherBytes
	return moved
}

func (e *Estimate) addIndex(t *Table, planned *model.Table, x Index, moved float64) {
	swollen := t.swollenIndex(x, moved)
	e.Peak.Indexes += swollen

	migrates := func(name string) bool { return planned.Column(name) != nil }
	if !slices.ContainsFunc(x.Uses, migrates) {
		e.Finalized.Indexes += swollen
		e.Retired.Indexes += t.packedIndex(x)
		e.Rewritten.Indexes += t.packedIndex(x)
		return
	}

	// Its twin is built after the backfill, and takes its place.
	onBigints := t.twinIndex(x, asBigints(t, planned, nil))
	for _, state := range []*run.Size{&e.Peak, &e.Finalized, &e.Retired, &e.Rewritten} {
		state.Indexes += onBigints
	}
	if x.Primary {
		e.addKeyIndexes(t, planned, x)
	}
}

// addKeyIndexes counts what a primary key needs beside its twin: a spare, and the index of legacy_uuid.
func (e *Estimate) addKeyIndexes(t *Table, planned *model.Table, primary Index) {
	var legacy int64
	if key := planned.Key(); key != nil {
		legacy = t.twinIndex(primary, asBigints(t, planned, key))
	}
	e.Finalized.Indexes += legacy
	switch {
	case planned.Partitioned:
		// Both are built by finalize, and the spare is on the bigints.
		e.Peak.Indexes += legacy + t.twinIndex(primary, asBigints(t, planned, nil))
	case len(primary.Columns) == 1:
		// The spare becomes the index of legacy_uuid.
		e.Peak.Indexes += t.packedIndex(primary)
	default:
		e.Peak.Indexes += legacy + t.packedIndex(primary)
	}
}

// asBigints returns the table's columns with twins in place of all the migrating ones but one, which may be nil.
func asBigints(t *Table, planned *model.Table, except *model.Column) []Column {
	columns := slices.Clone(t.Columns)
	for i, c := range columns {
		if migrating := planned.Column(c.Name); migrating != nil && migrating != except {
			columns[i] = twin(c, migrating.Kind)
		}
	}
	return columns
}

// twin returns a column like c, with IDs in place of its UUIDs.
func twin(c Column, kind model.Kind) Column {
	const idBytes, arrayHeaderBytes = 8, 21
	elementBytes := map[model.Kind]int{model.UUIDArrayKind: 16, model.TextArrayKind: 40}[kind]
	if elementBytes == 0 {
		c.Width, c.Align = idBytes, idBytes
		return c
	}
	c.Width = arrayHeaderBytes + max(c.Width-arrayHeaderBytes, 0)*idBytes/elementBytes
	c.Align = VariableAlign(c.Width)
	return c
}
