package mysql

import (
	"context"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// pairBytes is about what a pair takes in the two halves of the map.
const pairBytes = 110

// Plan surveys the database and changes nothing.
func (m *Migrator) Plan(ctx context.Context) (plan *run.Plan, err error) {
	err = m.read(ctx, func(s *session) error {
		plan, err = s.plan(ctx)
		return err
	})
	return plan, err
}

func (s *session) plan(ctx context.Context) (*run.Plan, error) {
	found := &survey.Result{Plan: s.Plan}
	var err error
	if s.needsSurvey() {
		found, err = s.survey(ctx, survey.Online)
	} else if s.Phase == run.Finalized {
		err = s.checkSameChoices()
	}
	if err != nil {
		return nil, err
	}
	plan := &run.Plan{
		Phase: s.Phase, Layout: found.Plan.Bits.Layout, Samples: found.Evidence,
		ExtraBytes: found.Bytes + found.Keys*pairBytes,
		Blockers:   found.Blockers, Warnings: found.Warnings, Flags: found.Flags,
		RowsBeforeEpoch: found.BeforeEpoch, SuggestedLayout: run.EarlierLayout(found.Plan.Bits.Layout, found.Earliest),
	}
	for _, t := range found.Plan.Tables {
		plan.Tables = append(plan.Tables, reportTable(t))
	}
	if len(plan.Blockers) > 0 {
		return plan, nil
	}
	w := s.script()
	w.Plan = found.Plan
	plan.SQL, err = w.Review()
	return plan, err
}

// needsSurvey reports whether the plan is still open to change.
func (s *session) needsSurvey() bool {
	return slices.Contains([]run.Phase{run.NotStarted, run.Prepared, run.RolledBack}, s.Phase)
}

// survey makes a plan from the database as it is now.
func (s *session) survey(ctx context.Context, purpose survey.Purpose) (*survey.Result, error) {
	choices := s.opts.Choices
	if s.Phase == run.Prepared {
		if err := run.CheckSkipsAll(choices, s.Plan.Choices); err != nil {
			return nil, err
		}
		choices = run.Merge(choices, s.Plan.Choices)
	}
	layout := choices.Layout
	if s.HasMap && layout == "" {
		layout = s.Plan.Bits.Layout
	}
	bits, err := run.LayoutBits(layout)
	if err != nil {
		return nil, err
	}
	result, err := survey.Run(ctx, s.conn, choices, bits, purpose)
	if err == nil && s.HasMap && bits != s.Plan.Bits {
		differs := run.LayoutDiffers(bits.Layout, s.Plan.Bits.Layout)
		result.Blockers, result.Flags = append(result.Blockers, differs), append(result.Flags, differs.Flags...)
	}
	return result, err
}

// checkSameChoices refuses decisions that a plan under way, or a finished one, can no longer take in.
func (s *session) checkSameChoices() error {
	given := s.opts.Choices
	if s.Phase != run.Starting {
		// From here on these two speak of what has appeared since the plan was made.
		given.Keep, given.Accept = nil, nil
	}
	switch {
	case !run.AddsTo(given, s.Plan.Choices):
		return nil
	case s.Phase == run.Finalizing || s.Phase == run.Finalized:
		return fmt.Errorf("%w: it was finalized with other options, and a MySQL database can be migrated only once",
			run.ErrWrongPhase)
	default:
		return run.ErrOtherChoices
	}
}

func reportTable(t *model.Table) run.Table {
	table := run.Table{Name: t.Name, Rows: t.Rows}
	for _, c := range t.Migrating() {
		if c.UUIDs.Legacy {
			table.Key = c.Name
		}
		if c.UUIDs.Owns {
			table.CreatedAt = t.TimeColumn
			continue
		}
		reference := run.Reference{Column: c.Name}
		for _, key := range t.ForeignKeys {
			// A foreign key on the column alone goes before a composite one.
			if i := slices.Index(key.Columns, c.Name); i >= 0 && (reference.To == "" || len(key.Columns) == 1) {
				reference.To = key.Parent + "." + key.ParentColumns[i]
			}
		}
		table.References = append(table.References, reference)
	}
	return table
}
