package migrate

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Plan says what a migration will change, and what stands in its way.
type Plan struct {
	Phase  Phase   `json:"phase"`
	Layout string  `json:"layout"`
	Tables []Table `json:"tables"`
	// Samples is the evidence on the columns that hold UUIDs and have no foreign key.
	Samples []Sample `json:"samples"`
	// Follows lists the views, policies and triggers that are made again on the new keys.
	Follows []string `json:"follows"`
	// Sizes is nil if there are no tables, or no estimates.
	Sizes *Sizes `json:"sizes,omitempty"`
	// ExtraBytes estimates the disk that the migration needs, WAL aside: the peak, less today's size.
	ExtraBytes int64 `json:"extra_bytes"`
	// RowsBeforeEpoch counts the rows whose IDs will keep their order but not their dates.
	// SuggestedLayout, if set, would keep the dates too.
	RowsBeforeEpoch int64  `json:"rows_before_epoch"`
	SuggestedLayout string `json:"suggested_layout,omitempty"`
	// Start refuses while there are Blockers.
	Blockers []Finding `json:"blockers"`
	Warnings []Finding `json:"warnings"`
	// Flags lists command-line flags, quoted for a shell, that together settle every blocker that a
	// flag can. Each is the likeliest of its blocker's, and is for a person to check.
	Flags []string `json:"flags"`

	sql string
}

// Table is a table with migrating columns.
type Table struct {
	Name string `json:"name"`
	Rows int64  `json:"rows"` // an estimate
	// Key is the column whose old values stay as legacy_uuid, and CreatedAt the one that orders them.
	Key        string      `json:"key,omitempty"`
	CreatedAt  string      `json:"created_at,omitempty"`
	References []Reference `json:"references"`
}

// Reference is a migrating column that refers to keys.
type Reference struct {
	Column string `json:"column"`
	// To is the column that its foreign key names, or empty if it has none.
	To string `json:"to,omitempty"`
}

// Sample is what some of a column's values showed.
type Sample struct {
	Column  string `json:"column"`
	Sampled int    `json:"sampled"`
	// Migrating counts the values that are migrating keys, and Staying those that are keys which stay.
	Migrating int `json:"migrating"`
	Staying   int `json:"staying"`
	// Tables lists the tables whose migrating keys were found.
	Tables []string `json:"tables,omitempty"`
	// Outcome is "migrates", "stays" or "unclear".
	Outcome string `json:"outcome"`
}

// Plan surveys the database and changes nothing. Blockers are part of the result, not an error.
// Once Start has begun, it returns the stored plan, without samples, estimates or warnings.
func (m *Migrator) Plan(ctx context.Context) (*Plan, error) {
	found, err := m.backend().Plan(ctx)
	if err != nil {
		return nil, publicError(err)
	}
	plan := &Plan{
		Phase: Phase(found.Phase), Layout: found.Layout,
		Tables: []Table{}, Samples: []Sample{}, Follows: append([]string{}, found.Follows...),
		Sizes: publicSizes(found.Sizes), ExtraBytes: found.ExtraBytes,
		RowsBeforeEpoch: found.RowsBeforeEpoch, SuggestedLayout: found.SuggestedLayout,
		Blockers: publicFindings(found.Blockers), Warnings: publicFindings(found.Warnings),
		Flags: append([]string{}, found.Flags...),
		sql:   found.SQL,
	}
	for _, t := range found.Tables {
		plan.Tables = append(plan.Tables, publicTable(t))
	}
	for _, evidence := range found.Samples {
		plan.Samples = append(plan.Samples, Sample(evidence))
	}
	return plan, nil
}

// SQL returns the statements of the whole migration, for review. They leave out the locking,
// batching and bookkeeping that make them safe, so they are not a script to run. A plan with
// blockers has none.
func (p *Plan) SQL() string { return p.sql }

func publicTable(t run.Table) Table {
	table := Table{Name: t.Name, Rows: t.Rows, Key: t.Key, CreatedAt: t.CreatedAt, References: []Reference{}}
	for _, reference := range t.References {
		table.References = append(table.References, Reference(reference))
	}
	return table
}
