package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// runSteps runs the steps that are not finished yet, and then moves to the given phase.
func (s *session) runSteps(ctx context.Context, steps []script.Step, then Phase) error {
	for i, step := range steps {
		// New rows may have come since an interrupted seeding, and get their place in time only from it.
		reseed := step.Kind == script.Seed && !slices.ContainsFunc(s.plan.Tables, s.hasPairs)
		if s.done(step.Name) && !reseed {
			continue
		}
		s.announce(i+1, len(steps), step.Title)
		if err := s.runStep(ctx, step); err != nil {
			return s.stepError(step, err)
		}
		s.finished[step.Name] = true
	}
	return s.setPhase(ctx, then)
}

func (s *session) stepError(step script.Step, err error) error {
	pgErr, refused := errors.AsType[*pgconn.PgError](err)
	switch {
	case refused && pgErr.Severity == "ERROR":
		advice := cmp.Or(step.Advice, "correct the cause and run the command again, which carries on from here")
		err = fmt.Errorf("%w%s; %s", err, strings.TrimRight(": "+pgErr.Detail, ":. "), advice)
	case refused || s.conn.IsClosed():
		err = fmt.Errorf("%w; run the command again to carry on", err)
	}
	return fmt.Errorf("%s: %w", step.Title, err)
}

func (s *session) runStep(ctx context.Context, step script.Step) error {
	if err := s.stillDirect(ctx); err != nil {
		return err
	}
	var err error
	switch step.Kind {
	case script.Brief:
		return s.underLocks(ctx, step, nil, finishSQL(step.Name))
	case script.Swap:
		return s.swap(ctx, step)
	case script.Record:
		return s.record(ctx, step)
	case script.Slow:
		return s.patiently(ctx, append(step.SQL, finishSQL(step.Name))...)
	case script.CatchUp:
		err = s.catchUp(ctx)
	case script.Seed:
		err = s.seed(ctx)
	case script.Backfill:
		err = s.backfill(ctx, step)
	case script.Build:
		err = s.build(ctx, step)
	case script.Verify:
		err = s.mustVerify(ctx)
	}
	if err != nil {
		return err
	}
	return s.exec(ctx, finishSQL(step.Name))
}

// exec sends statements in one message. Outside a transaction, they form one.
func (s *session) exec(ctx context.Context, sql ...string) error {
	_, err := s.conn.Exec(ctx, strings.Join(sql, ";\n"))
	return err
}
