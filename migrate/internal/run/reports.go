package run

import "time"

// Package migrate describes the fields of the types in this file.

// Plan says what a migration will change, and what stands in its way.
type Plan struct {
	Phase   Phase
	Layout  string
	Tables  []Table
	Samples []Evidence
	Follows []string
	// Sizes is nil where there are no estimates for each state.
	Sizes              *Sizes
	ExtraBytes         int64
	RowsBeforeEpoch    int64
	SuggestedLayout    string
	Blockers, Warnings []Finding
	Flags              []string
	SQL                string
}

// Table is a table with migrating columns.
type Table struct {
	Name           string
	Rows           int64
	Key, CreatedAt string
	References     []Reference
}

// Reference is a migrating column that refers to keys.
type Reference struct{ Column, To string }

// Size is the disk that tables and the map take, in bytes.
type Size struct{ Rows, Indexes, Map int64 }

// Total returns all the bytes.
func (s Size) Total() int64 { return s.Rows + s.Indexes + s.Map }

// Add counts more bytes of rows and of indexes.
func (s *Size) Add(rows, indexes int64) {
	s.Rows += rows
	s.Indexes += indexes
}

// Sizes estimates the size in each state of a migration.
type Sizes struct {
	Today, Peak, Finalized                                       Size
	Retired, RetiredForget, RetiredRewrite, RetiredForgetRewrite Size
}

// MeasuredSize is the size now.
type MeasuredSize struct {
	Size
	Reclaimable int64
	Approximate bool
	Missing     []string
}

// Status is the state of a migration.
type Status struct {
	Phase                Phase
	RunningPID           int
	Layout               string
	Size                 *MeasuredSize
	Tables               []string
	StepsDone, Steps     int
	Step                 string
	StepPercent          int
	UUIDPath, BigintPath string
	Next                 string
}

// Verification is the result of checking every row and every reference.
type Verification struct {
	Tables int
	Rows   int64
	Faults []Finding
}

// Progress reports that a step has begun, or how far it has come.
type Progress struct {
	Step, Steps int
	Title       string
	Done, Total int64
	Fraction    float64
	Waiting     string
	Warning     string
	Locked      time.Duration
}
