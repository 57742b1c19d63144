package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
)

// runSteps runs the steps that are not finished yet.
func (s *session) runSteps(ctx context.Context, steps []script.Step) error {
	for i, step := range steps {
		// New rows may have come since an interrupted seeding, and get their place in time only from it.
		reseed := step.Kind == script.Seed && !slices.ContainsFunc(s.Plan.Tables, s.hasTwins)
		// A partition that was loaded and then attached would stop the step that finishes its table.
		refill := step.Kind == script.Backfill && step.Table.Partitioned &&
			!s.Done(script.TableStep(script.StepTighten, step.Table))
		if s.isDone(step) && !reseed && !refill {
			continue
		}
		s.announce(i+1, len(steps), step.Title)
		if err := s.runStep(ctx, step); err != nil {
			return s.stepError(step, err)
		}
		s.Finished[step.Name] = true
	}
	return nil
}

func (s *session) isDone(step script.Step) bool {
	if step.Kind == script.Swap {
		return !slices.ContainsFunc(step.Parts, func(part model.ObjectID) bool { return s.ShapeOf(part) != step.To })
	}
	return s.Done(step.Name)
}

// stepError adds the step's title to an error, and what to do about it.
func (s *session) stepError(step script.Step, err error) error {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case refused && refusal.Severity == "ERROR":
		detail := strings.TrimRight(": "+refusal.Detail, ":. ")
		advice := cmp.Or(step.Advice, "correct the cause and run the command again, which carries on from here")
		err = fmt.Errorf("%w%s; %s", err, detail, advice)
	case refused || s.conn.IsClosed():
		err = fmt.Errorf("%w; run the command again to carry on", err)
	}
	return fmt.Errorf("%s: %w", step.Title, err)
}

// runStep runs a step and records it as finished. A step that cannot commit together with that
// record is safe to run twice.
func (s *session) runStep(ctx context.Context, step script.Step) error {
	if err := s.conn.CheckDirect(ctx); err != nil {
		return err
	}
	finish := state.FinishSQL(step.Name)
	var err error
	switch step.Kind {
	case script.Brief:
		if step, err = s.withStandIns(ctx, s.Plan, step); err != nil {
			return err
		}
		return s.runLocked(ctx, step, conn.Locked{}, finish)
	case script.Slow:
		return s.runSlow(ctx, step, finish)
	case script.Swap:
		return s.swap(ctx, step, 0)
	case script.Inspect:
		err = s.checkNothingElseGoes(ctx, model.Bigint)
	case script.Record:
		err = s.recordFingerprint(ctx)
	case script.CatchUp:
		err = s.catchUp(ctx)
	case script.Seed:
		err = s.seed(ctx, step)
	case script.Backfill:
		err = s.backfill(ctx, step)
	case script.Build:
		err = s.buildIndex(ctx, step, s.reportFraction)
	case script.Verify:
		err = s.verifyOnce(ctx)
	}
	if err != nil {
		return err
	}
	return s.conn.Run(ctx, finish)
}
