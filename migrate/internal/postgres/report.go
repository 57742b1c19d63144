package postgres

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// report describes a survey's result, or a stored plan, in the terms that every database shares.
func report(found *survey.Result, phase run.Phase) *run.Plan {
	plan := &run.Plan{
		Phase: phase, Layout: found.Plan.Bits.Layout, Samples: found.Evidence, Follows: follows(found.Plan),
		RowsBeforeEpoch: found.BeforeEpoch, SuggestedLayout: run.EarlierLayout(found.Plan.Bits.Layout, found.Earliest),
		Blockers: found.Blockers, Warnings: found.Warnings, Flags: found.Flags,
	}
	for _, t := range found.Plan.Tables {
		plan.Tables = append(plan.Tables, reportTable(found.Plan, t))
	}
	return plan
}

func follows(p *model.Plan) []string {
	var names []string
	for _, v := range p.Views {
		names = append(names, "view "+v.On.String())
	}
	for _, policy := range p.Policies {
		names = append(names, "policy "+policy.Name+" on "+policy.On.String())
	}
	for _, t := range p.Tables {
		for _, g := range t.Triggers {
			names = append(names, "trigger "+g.Name+" on "+t.String())
		}
	}
	return names
}

func reportTable(p *model.Plan, t *model.Table) run.Table {
	table := run.Table{Name: t.String(), Rows: t.Rows}
	for _, c := range t.Columns {
		if c.Legacy {
			table.Key = c.Name
		}
		if c.Owns {
			table.CreatedAt = t.TimeColumn
			continue
		}
		table.References = append(table.References, run.Reference{Column: c.Name, To: referredTo(p, t, c)})
	}
	return table
}

// referredTo names the column that c refers to. A foreign key on c alone goes before a composite one.
func referredTo(p *model.Plan, t *model.Table, c *model.Column) (parent string) {
	for _, k := range p.ForeignKeys {
		i := slices.Index(k.Columns, c.Name)
		if k.On == t.Name && i >= 0 && (parent == "" || len(k.Columns) == 1) {
			parent = k.Parent.Dot(k.ParentColumns[i])
		}
	}
	return parent
}
