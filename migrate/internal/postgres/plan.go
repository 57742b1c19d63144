package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// bridgeWarning is for a second migration. The map does not say which table a UUID is from, so a
// bridge cannot tell which of them its service still holds as UUIDs.
var bridgeWarning = run.Finding{
	Code:   "bridge",
	Object: "snowkey.map",
	Problem: "gains these tables' UUIDs, " +
		"which a running bridge would then seal for handlers that still expect the old ones",
	Fix: "If the service uses package bridge, first deploy it with these tables' routes and fields exempt.",
}

// Plan surveys the database and changes nothing.
func (m *Migrator) Plan(ctx context.Context) (plan *run.Plan, err error) {
	err = m.read(ctx, func(s *session) error {
		plan, err = s.plan(ctx)
		return err
	})
	return plan, err
}

func (s *session) plan(ctx context.Context) (*run.Plan, error) {
	result := &survey.Result{Plan: s.Plan}
	var err error
	if s.needsSurvey() {
		if result, err = s.survey(ctx); err != nil {
			return nil, err
		}
		if s.EverFinalized {
			result.Warnings = append(result.Warnings, bridgeWarning)
		}
		if s.HasForgotten() {
			result.Warnings = append(result.Warnings, forgottenWarning)
			for _, column := range result.Plan.Choices.Refs {
				result.Warnings = append(result.Warnings, forgottenReferenceWarning(column))
			}
		}
	}
	if s.Phase == run.Started && s.opts.Choices.CutoverSQL+s.opts.Choices.RollbackSQL != "" {
		if result, err = s.rehearseSuppliedSQL(ctx); err != nil {
			return nil, err
		}
	}
	ofTools, err := s.toolWarnings(ctx, result.Plan)
	if err != nil {
		return nil, err
	}
	result.Warnings = append(result.Warnings, ofTools...)
	plan := report(result, s.Phase)
	if s.needsSurvey() && len(result.Plan.Tables) > 0 {
		estimate, err := s.estimateSizes(ctx, result.Plan)
		if err != nil {
			return nil, err
		}
		plan.Sizes = estimate.Sizes()
		plan.ExtraBytes = plan.Sizes.Peak.Total() - plan.Sizes.Today.Total()
	}
	if len(result.Blockers) > 0 {
		return plan, nil
	}
	if _, err := s.findOwner(ctx, result.Plan); err != nil {
		return nil, err
	}
	commands, err := s.commands(ctx, result.Plan)
	plan.SQL = printSQL(commands)
	return plan, err
}

// rehearseSuppliedSQL tries the files that a cutover would be given in place of the stored ones.
func (s *session) rehearseSuppliedSQL(ctx context.Context) (result *survey.Result, err error) {
	if err := s.fitPlanToSchema(ctx); err != nil {
		return nil, err
	}
	err = s.inspect(ctx, func(tx pgx.Tx) error {
		result, err = survey.RehearseSuppliedSQL(ctx, tx, s.Plan)
		return err
	})
	return result, err
}

// survey makes a plan from the database as it is now.
func (s *session) survey(ctx context.Context) (*survey.Result, error) {
	choices, err := s.choices()
	if err != nil {
		return nil, err
	}
	layout := choices.Layout
	if s.HasMap && layout == "" {
		layout = s.Plan.Bits.Layout
	}
	bits, err := run.LayoutBits(layout)
	if err != nil {
		return nil, err
	}
	var result *survey.Result
	err = s.inspect(ctx, func(tx pgx.Tx) error {
		if choices.Keep, err = s.withEarlierKeeps(ctx, tx, choices); err != nil {
			return err
		}
		result, err = survey.Run(ctx, tx, choices, bits, s.ourViews(), s.preparedPlan())
		return err
	})
	if err != nil {
		return nil, err
	}
	if s.HasMap && bits != s.Plan.Bits {
		differs := run.LayoutDiffers(bits.Layout, s.Plan.Bits.Layout)
		result.Blockers, result.Flags = append(result.Blockers, differs), append(result.Flags, differs.Flags...)
	}
	result.Plan.OwnSchemas = s.ownSchemas(result.Plan)
	result.Plan.Earlier = s.Migrated()
	if len(result.Blockers) > 0 {
		return result, nil
	}
	return result, s.checkSteps(ctx, result)
}

// checkSteps adds what stands in the way of running a plan that is sound in itself.
func (s *session) checkSteps(ctx context.Context, result *survey.Result) error {
	hasOwner, err := s.findOwner(ctx, result.Plan)
	if err != nil {
		return err
	}
	if !hasOwner {
		result.Warnings = append(result.Warnings, noOwnerWarning)
	}
	commands, err := s.commands(ctx, result.Plan)
	result.Blockers = s.checkSlots(commands)
	return err
}

// ownSchemas returns the view schemas that the migration has made, or will make for a new plan.
func (s *session) ownSchemas(plan *model.Plan) []string {
	var own []string
	if s.Phase == run.Prepared {
		own = slices.Clone(s.Plan.OwnSchemas)
	}
	for _, schema := range slices.Sorted(maps.Keys(script.ViewSchemas(plan))) {
		if _, exists := plan.SchemaUsers[schema]; !exists && !slices.Contains(own, schema) {
			own = append(own, schema)
		}
	}
	return own
}
