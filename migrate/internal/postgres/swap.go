package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/piece"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// wholeAttempts is how often the single transaction is tried, before the swap goes in pieces.
const wholeAttempts = 3

// swapPhases holds the phase that each piece of a swap commits.
var swapPhases = map[model.Shape]run.Phase{model.Bigint: run.CuttingOver, model.UUID: run.RollingBack}

// runSwap runs the steps of a cutover or a rollback. A single transaction shows no client a mixture of
// shapes, so it is tried first.
func (s *session) runSwap(ctx context.Context, to model.Shape) error {
	if err := s.dropEarlyKeys(ctx, to); err != nil {
		return err
	}
	steps, err := s.swapSteps(to, []model.Piece{s.Plan.Parts()})
	if err != nil {
		return err
	}
	whole := steps[0]
	if whole.Kind == script.Swap && !s.isDone(whole) {
		s.announce(1, len(steps), whole.Title)
		swapped, err := s.tryWhole(ctx, whole)
		if err != nil {
			return s.stepError(whole, err)
		}
		if !swapped {
			if steps, err = s.stepsInPieces(ctx, to); err != nil {
				return err
			}
		}
	}
	return s.runSteps(ctx, steps)
}

// swapSteps returns the steps of a cutover or a rollback that is cut into the given pieces.
func (s *session) swapSteps(to model.Shape, pieces []model.Piece) ([]script.Step, error) {
	if to == model.Bigint {
		return script.Cutover(s.Plan, pieces, s.ShapeOf)
	}
	var swapped []model.Piece
	for _, parts := range pieces {
		parts = model.Filter(parts, func(part model.ObjectID) bool { return s.WasSwapped(part, model.Bigint) })
		if len(parts) > 0 {
			swapped = append(swapped, parts)
		}
	}
	return script.Rollback(s.Plan, swapped, s.ShapeOf, s.Done)
}

func (s *session) stepsInPieces(ctx context.Context, to model.Shape) ([]script.Step, error) {
	pieces, err := s.cut(ctx, s.Plan)
	if err != nil {
		return nil, err
	}
	return s.swapSteps(to, pieces)
}

func (s *session) cut(ctx context.Context, plan *model.Plan) ([]model.Piece, error) {
	var ties piece.Ties
	err := s.inspect(ctx, func(tx pgx.Tx) (err error) {
		ties, err = piece.ReadTies(ctx, tx, plan)
		return err
	})
	if err != nil {
		return nil, err
	}
	return piece.Cut(plan, ties), nil
}

// tryWhole begins a swap, and reports whether one transaction could do all that is left of it.
func (s *session) tryWhole(ctx context.Context, whole script.Step) (swapped bool, err error) {
	if err := s.conn.CheckDirect(ctx); err != nil {
		return false, err
	}
	if err := s.stamp(ctx, whole); err != nil {
		return false, err
	}
	// One old transaction would stop the pieces too, and halfway.
	if err := s.conn.WaitForUsersOf(ctx, slices.Concat(whole.Views, whole.Tables)); err != nil {
		return false, err
	}
	if s.opts.SingleTransaction {
		return true, s.swap(ctx, whole, 0)
	}
	if !s.leavesSlots(whole) {
		return false, nil
	}
	err = s.swap(ctx, whole, wholeAttempts)
	if _, busy := errors.AsType[*run.LockError](err); busy || conn.HasCode(err, pgerrcode.OutOfMemory) {
		return false, nil
	}
	return true, err
}

// stamp notes the definitions that a swap begins with, once it is sure that they are the plan's.
func (s *session) stamp(ctx context.Context, whole script.Step) error {
	if s.Phase == swapPhases[whole.To] {
		return nil
	}
	return s.inspect(ctx, func(tx pgx.Tx) (err error) {
		// The stamps come first, so that one check or the other sees any change.
		if s.Plan.Stamps, err = piece.Stamp(ctx, tx, s.Plan, whole.Parts); err != nil {
			return err
		}
		// A cutover that stopped before its end has left no fingerprint of the bigint shape.
		if whole.To == model.UUID && !s.Done(script.StepRecord) {
			return s.checkUntouched(ctx, tx)
		}
		now, err := s.snap(ctx, tx)
		if err != nil {
			return err
		}
		return refuseChanges(now.Changes(s.Plan.Fingerprint, s.overwrites(whole)), whole.To)
	})
}

// checkUntouched refuses to undo what the user has altered in an unfinished cutover's views and policies.
func (s *session) checkUntouched(ctx context.Context, tx pgx.Tx) error {
	touched, err := piece.Touched(ctx, tx, s.Plan)
	if err != nil || s.opts.Force {
		return err
	}
	var changes []string
	for _, part := range touched {
		changes = append(changes, part.String()+" has changed")
	}
	return refuseChanges(changes, model.UUID)
}

// swap runs one transaction of a swap. It gives up after so many attempts, unless that is zero.
func (s *session) swap(ctx context.Context, step script.Step, attempts int) error {
	names, phase := state.SwapSteps(step.Parts, step.To), swapPhases[step.To]
	work := conn.Locked{Attempts: attempts}
	work.Check = func(tx pgx.Tx) error {
		now, err := piece.Stamp(ctx, tx, s.Plan, step.Parts)
		if err != nil {
			return err
		}
		if err := refuseChanges(piece.Changes(now, s.Plan.Stamps, s.overwrites(step)), step.To); err != nil {
			return err
		}
		if s.swapped {
			return nil
		}
		// The plan commits with the first piece, so a command that changes nothing stores nothing.
		return s.storePlan(ctx)
	}
	if err := s.runLocked(ctx, step, work, state.FinishSQL(names...), state.PhaseSQL(phase)); err != nil {
		return err
	}
	s.Phase, s.swapped = phase, true
	for _, name := range names {
		s.Finished[name] = true
	}
	return nil
}

// overwrites reports whether a swap may replace definitions that the user has changed.
func (s *session) overwrites(step script.Step) bool { return step.To == model.UUID && s.opts.Force }

func refuseChanges(changes []string, to model.Shape) error {
	if len(changes) == 0 {
		return nil
	}
	advice := "undo those changes; or roll back and start again, which keeps every row and every ID"
	if to == model.UUID {
		advice = "drop what is new and run the command again; " +
			"undo the other changes too, or pass --force to get the original definitions"
	}
	return fmt.Errorf("%w, and the swap would lose that: %s; %s",
		run.ErrSchemaChanged, strings.Join(changes, "; "), advice)
}
