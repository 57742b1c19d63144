package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
	"github.com/snowkey-go/snowkey/migrate/internal/survey"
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
	// ExtraBytes estimates the disk that the migration needs, WAL aside.
	ExtraBytes int64 `json:"extra_bytes"`
	// RowsBeforeEpoch counts the rows whose IDs will keep their order but not their dates.
	// SuggestedLayout, if set, would keep the dates too.
	RowsBeforeEpoch int64  `json:"rows_before_epoch"`
	SuggestedLayout string `json:"suggested_layout,omitempty"`
	// Start refuses while there are Blockers.
	Blockers []Finding `json:"blockers"`
	Warnings []Finding `json:"warnings"`

	plan *model.Plan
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
	var plan *Plan
	err := m.read(ctx, func(s *session) (err error) {
		result := &survey.Result{Plan: s.plan}
		if s.needsSurvey() {
			if result, err = s.survey(ctx); err != nil {
				return err
			}
			if s.everFinalized {
				result.Warnings = append(result.Warnings, bridgeWarning)
			}
		}
		plan = report(result, s.phase)
		return nil
	})
	return plan, err
}

// The map does not say which table a UUID is from, so a bridge cannot tell which its service still holds as UUIDs.
var bridgeWarning = survey.Finding{
	Object:  "snowkey.map",
	Problem: "gains these tables' UUIDs, which a running bridge would then seal for handlers that still expect the old ones",
	Fix:     "If the service uses package bridge, first deploy it with these tables' routes and fields exempt.",
}

func findings(found []survey.Finding) []Finding {
	converted := make([]Finding, len(found))
	for i, f := range found {
		converted[i] = Finding(f)
	}
	return converted
}

func report(r *survey.Result, phase Phase) *Plan {
	p := &Plan{
		Phase: phase, Layout: r.Plan.Bits.Layout, Tables: []Table{}, Samples: []Sample{}, Follows: []string{},
		ExtraBytes: r.ExtraBytes, RowsBeforeEpoch: r.BeforeEpoch, SuggestedLayout: earlierLayout(r.Plan.Bits.Layout, r.Earliest),
		Blockers: findings(r.Blockers), Warnings: findings(r.Warnings), plan: r.Plan,
	}
	for _, e := range r.Evidence {
		p.Samples = append(p.Samples, Sample(e))
	}
	for _, v := range r.Plan.Views {
		p.Follows = append(p.Follows, "view "+v.On.String())
	}
	for _, policy := range r.Plan.Policies {
		p.Follows = append(p.Follows, "policy "+policy.Name+" on "+policy.On.String())
	}
	for _, t := range r.Plan.Tables {
		p.Tables = append(p.Tables, reportTable(r.Plan, t))
		for _, g := range t.Triggers {
			p.Follows = append(p.Follows, "trigger "+g.Name+" on "+t.String())
		}
	}
	return p
}

func reportTable(p *model.Plan, t *model.Table) Table {
	table := Table{Name: t.String(), Rows: t.Rows, References: []Reference{}}
	for _, c := range t.Columns {
		if c.Legacy {
			table.Key = c.Name
		}
		if c.Owns {
			table.CreatedAt = t.TimeColumn
			continue
		}
		ref := Reference{Column: c.Name}
		for _, k := range p.ForeignKeys {
			if i := slices.Index(k.Columns, c.Name); k.On == t.Name && i >= 0 && (ref.To == "" || len(k.Columns) == 1) {
				ref.To = k.Parent.Dot(k.ParentColumns[i])
			}
		}
		table.References = append(table.References, ref)
	}
	return table
}

// SQL returns the statements of the whole migration, for review. They leave out the locking,
// batching and bookkeeping that make them safe, so they are not a script to run. A plan with
// blockers has none.
func (p *Plan) SQL() string {
	if p.plan == nil || len(p.Blockers) > 0 {
		return ""
	}
	var b strings.Builder
	for _, command := range []struct {
		name  string
		steps []script.Step
	}{
		{"prepare", []script.Step{script.Prepare(p.plan, nil)}},
		{"start", script.Start(p.plan)},
		{"cutover", script.Cutover(p.plan)},
		{"finalize", script.Finalize(p.plan)},
	} {
		for _, step := range command.steps {
			fmt.Fprintf(&b, "\n-- %s: %s\n", command.name, strings.NewReplacer("\n", " ", "\r", " ").Replace(step.Title))
			for _, statement := range step.SQL {
				b.WriteString(statement + ";\n")
			}
		}
	}
	return strings.TrimPrefix(b.String(), "\n")
}
