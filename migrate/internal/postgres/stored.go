package postgres

import (
	"context"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

func (s *session) loadState(ctx context.Context) (err error) {
	s.State, err = state.Load(ctx, s.conn.Conn)
	return err
}

func (s *session) setPhase(ctx context.Context, phase run.Phase) error {
	if err := s.conn.Run(ctx, state.PhaseSQL(phase)); err != nil {
		return fmt.Errorf("record the phase %s: %w", phase, err)
	}
	s.Phase = phase
	return nil
}

// storePlan stores the plan as it is in memory.
func (s *session) storePlan(ctx context.Context) error {
	store, err := state.PlanSQL(s.Plan)
	if err != nil {
		return err
	}
	return s.conn.Run(ctx, store)
}

// hasTwins reports whether a table now has the twins of its columns.
func (s *session) hasTwins(t *model.Table) bool {
	done := func(verb string) bool { return s.Done(script.TableStep(verb, t)) }
	return done(script.StepSync) && !done(script.StepRestore) && !done(script.StepFinalize)
}

// shapeOfTable returns the kind of key that a table has under the original names.
func (s *session) shapeOfTable(t *model.Table) model.Shape { return s.ShapeOf(model.TableID(t.Name)) }

// anyHas reports whether any part has the shape.
func (s *session) anyHas(shape model.Shape) bool {
	return slices.ContainsFunc(s.Plan.Parts(), func(part model.ObjectID) bool { return s.ShapeOf(part) == shape })
}

// ourViews returns the names of the views that the migration has published.
func (s *session) ourViews() []model.Name {
	if s.Plan == nil || s.Phase == run.Finalized || s.Phase == run.RolledBack {
		return nil
	}
	views := script.TableViews(s.Plan, model.UUID)
	if s.Done(script.StepPublish) {
		views = append(views, script.TableViews(s.Plan, model.Bigint)...)
		for _, v := range s.Plan.Views {
			views = append(views, v.On.In(s.ShapeOf(v.IDAs(model.ViewObject)).Other()))
		}
	}
	return views
}
