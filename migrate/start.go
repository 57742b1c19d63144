package migrate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/script"
	"github.com/snowkey-go/snowkey/migrate/internal/survey"
)

// Prepare publishes views of today's tables in the schemas <schema>_uuid. An application that uses
// them notices neither the new columns nor the cutover. It fails with a *BlockedError if the plan
// has blockers.
func (m *Migrator) Prepare(ctx context.Context) error {
	return m.change(ctx, func(s *session) error { return s.begin(ctx, Prepared) })
}

// Start adds and fills the bigint columns, builds their indexes, verifies every row, and publishes
// views of the new shape in the schemas <schema>_bigint. From then on applications of either shape
// can read and write. It fails with a *BlockedError if the plan has blockers.
//
// After Finalize it does nothing, unless its options make other decisions than the last migration's.
func (m *Migrator) Start(ctx context.Context) error {
	return m.change(ctx, func(s *session) error { return s.start(ctx) })
}

// Run does Start, Cutover and Finalize, for a maintenance window. Once it has finalized, there is no way back.
func (m *Migrator) Run(ctx context.Context) error {
	return m.change(ctx, func(s *session) error {
		for _, step := range []func(context.Context) error{s.start, s.cutover, s.finalize} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *session) start(ctx context.Context) error {
	if err := s.begin(ctx, Starting); err != nil || s.phase != Starting {
		return err
	}
	if err := s.catchUpWithSchema(ctx); err != nil {
		return err
	}
	return s.runSteps(ctx, script.Start(s.plan), Started)
}

// needsSurvey reports whether the plan is still open to change.
func (s *session) needsSurvey() bool {
	return s.phase == NotStarted || s.phase == Prepared || s.phase == RolledBack || s.phase == Finalized && s.opts.differs(s.plan)
}

// begin makes the plan, and stores it in the same commit as the UUID views.
func (s *session) begin(ctx context.Context, phase Phase) error {
	if s.phase == RollingBack {
		return s.wrongPhase("a new attempt")
	}
	if !s.needsSurvey() {
		if s.opts.contradicts(s.plan, s.phase != Starting) {
			return fmt.Errorf("%w: it is under way with other options; give none to carry on, or roll back to change them", ErrWrongPhase)
		}
		return nil
	}
	s.announce(1, 1, "plan")
	result, err := s.survey(ctx)
	if err != nil {
		return err
	}
	if len(result.Blockers) > 0 {
		return &BlockedError{findings(result.Blockers)}
	}
	earlier := s.plan
	if s.phase != Prepared {
		earlier = nil
	}
	bookkeeping, err := s.beginSQL(result.Plan, phase)
	if err != nil {
		return err
	}
	step := script.Prepare(result.Plan, earlier)
	if err := s.underLocks(ctx, step, nil, bookkeeping...); err != nil {
		return s.stepError(step, err)
	}
	s.state, err = loadState(ctx, s.conn)
	return err
}

func (s *session) survey(ctx context.Context) (*survey.Result, error) {
	choices := s.opts.choices()
	if s.phase == Prepared && !s.opts.differs(s.plan) {
		choices = s.plan.Choices
	}
	layout := choices.Layout
	if s.hasMap && layout == "" {
		layout = s.plan.Bits.Layout
	}
	bits, err := layoutBits(layout)
	if err != nil {
		return nil, err
	}
	var result *survey.Result
	err = s.inCatalog(ctx, false, func(tx pgx.Tx) error {
		result, err = survey.Run(ctx, tx, choices, bits, s.ourViews())
		return err
	})
	if err != nil {
		return nil, err
	}
	if s.hasMap && bits != s.plan.Bits {
		result.Blockers = append(result.Blockers, survey.Finding{
			Object: "layout " + bits.Layout, Problem: "differs from that of the IDs that an earlier attempt gave out",
			Fix: `Use that layout, or forget those IDs with "snowkey migrate rollback --purge".`, Flags: []string{"--layout " + s.plan.Bits.Layout},
		})
	}
	plan := result.Plan
	if s.phase == Prepared {
		plan.OwnSchemas = slices.Clone(s.plan.OwnSchemas)
	}
	for _, schema := range slices.Sorted(maps.Keys(script.ViewSchemas(plan))) {
		if _, exists := plan.SchemaUsers[schema]; !exists && !slices.Contains(plan.OwnSchemas, schema) {
			plan.OwnSchemas = append(plan.OwnSchemas, schema)
		}
	}
	return result, nil
}
