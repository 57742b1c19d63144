package migrate

import "github.com/snowkey-go/snowkey/migrate/internal/run"

// Size is the disk that a migration's tables and the map take, in bytes. WAL, materialised views and
// the database's other tables are no part of it.
type Size struct {
	// Rows includes the long values that PostgreSQL keeps apart, and Map the map's own indexes.
	Rows    int64 `json:"row_bytes"`
	Indexes int64 `json:"index_bytes"`
	Map     int64 `json:"map_bytes"`
	Total   int64 `json:"total_bytes"`
}

// Sizes estimates the size in each state of a migration, for the rows that there are today.
// A transaction that stays open through the backfill makes the tables grow by more.
type Sizes struct {
	Today Size `json:"today"`
	// Peak is the most that they take while both shapes exist.
	Peak      Size `json:"peak"`
	Finalized Size `json:"finalized"`
	// These are after Retire: plain, with Forget, with Rewrite, and with both.
	Retired              Size `json:"retired"`
	RetiredForget        Size `json:"retired_forget"`
	RetiredRewrite       Size `json:"retired_rewrite"`
	RetiredForgetRewrite Size `json:"retired_forget_rewrite"`
}

// MeasuredSize is the size now. It counts the tables of earlier migrations too.
type MeasuredSize struct {
	Size
	// Reclaimable estimates what a rewrite would free, if the tables kept the columns that they
	// have now. It is zero before the phase Finalized.
	Reclaimable int64 `json:"reclaimable_bytes"`
	// Approximate is set if a table was locked, and so counts as its last VACUUM or ANALYZE found it.
	Approximate bool `json:"approximate"`
	// Missing lists the tables that have been dropped or renamed, and so are not counted.
	Missing []string `json:"missing_tables,omitempty"`
}

func publicSize(s run.Size) Size {
	return Size{Rows: s.Rows, Indexes: s.Indexes, Map: s.Map, Total: s.Total()}
}

func publicSizes(e *run.Sizes) *Sizes {
	if e == nil {
		return nil
	}
	return &Sizes{
		Today:                publicSize(e.Today),
		Peak:                 publicSize(e.Peak),
		Finalized:            publicSize(e.Finalized),
		Retired:              publicSize(e.Retired),
		RetiredForget:        publicSize(e.RetiredForget),
		RetiredRewrite:       publicSize(e.RetiredRewrite),
		RetiredForgetRewrite: publicSize(e.RetiredForgetRewrite),
	}
}

func publicMeasuredSize(m *run.MeasuredSize) *MeasuredSize {
	if m == nil {
		return nil
	}
	return &MeasuredSize{
		Size: publicSize(m.Size), Reclaimable: m.Reclaimable, Approximate: m.Approximate, Missing: m.Missing,
	}
}
