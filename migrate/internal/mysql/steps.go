package mysql

import (
	"context"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/backfill"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// runSteps runs the steps that are not finished yet.
func (s *session) runSteps(ctx context.Context, steps []script.Step) error {
	for i, step := range steps {
		if s.Finished[step.Name] {
			continue
		}
		s.announce(i+1, len(steps), step.Title)
		err := s.runStep(ctx, step)
		if err == nil {
			err = s.conn.RunOnRows(ctx, state.FinishSQL(step.Name)...)
		}
		if err != nil {
			return stepError(step.Title, err)
		}
		s.Finished[step.Name] = true
	}
	return nil
}

// stepError adds a step's title to an error, and to the server's own what to do about it.
func stepError(title string, err error) error {
	if conn.IsFromServer(err) {
		err = fmt.Errorf("%w; correct the cause and run the command again, which carries on from here", err)
	}
	return fmt.Errorf("%s: %w", title, err)
}

func (s *session) runStep(ctx context.Context, step script.Step) error {
	switch step.Kind {
	case script.Together:
		return s.conn.RunLocking(ctx, step.SQL...)
	case script.Long:
		return s.conn.RunLong(ctx, step.SQL...)
	case script.PassThrough:
		return s.publishViews(ctx)
	case script.Seed:
		return s.job(ctx).Seed(ctx, s.script())
	case script.Settle:
		return s.conn.WaitForOpenTransactions(ctx)
	case script.Count:
		return s.carryCounterOver(ctx, step.Tables[0])
	case script.Copy:
		return s.copyTable(ctx, step.Tables[0])
	case script.Close:
		return s.closeCycle(ctx, step.Tables)
	case script.Verify:
		return s.verifyCopy(ctx, step.Tables)
	case script.Detach:
		return s.detach(ctx, step.Tables)
	case script.Drop:
		return s.dropOriginal(ctx, step)
	case script.Move:
		return s.moveTwin(ctx, step)
	case script.Clear:
		return s.dropBigintDatabase(ctx)
	default:
		return s.runEach(ctx, step.SQL...)
	}
}

// detach drops the foreign keys that the twins still have in a rollback, and otherwise those of the originals.
func (s *session) detach(ctx context.Context, tables []script.Table) error {
	database := s.conn.Database
	if s.Phase == run.RollingBack {
		database = s.conn.BigintDatabase()
	}
	described, err := catalog.Describe(ctx, s.conn, database)
	if err != nil {
		return err
	}
	var drops []string
	for _, t := range tables {
		if found := described.Find(t.Name); found != nil {
			drops = append(drops, script.DropForeignKeys(model.Ident(database, t.Name), found.ForeignKeys)...)
		}
	}
	return s.runEach(ctx, drops...)
}

// runEach runs statements of which each waits for its own locks.
func (s *session) runEach(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if err := s.conn.RunLocking(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) job(ctx context.Context) backfill.Job {
	stored := time.Now()
	return backfill.Job{Conn: s.conn, RowsPerSecond: s.opts.RowsPerSecond, Report: func(done, total int64) {
		if done == 0 {
			return
		}
		s.progress.Done, s.progress.Total = done, total
		s.opts.Progress(s.progress)
		if time.Since(stored) > time.Second {
			stored = time.Now()
			// Only status reads it, and a broken connection fails the next batch anyway.
			_ = s.conn.Run(ctx, state.PercentSQL(int(min(99, 100*done/total))))
		}
	}}
}

// announce reports that a step has begun.
func (s *session) announce(step, steps int, title string) {
	s.progress = run.Progress{Step: step, Steps: steps, Title: title}
	s.opts.Progress(s.progress)
}

func (s *session) reportWaiting(blocker string) {
	waiting := s.progress
	waiting.Waiting = blocker
	s.opts.Progress(waiting)
}

func (s *session) warn(warning string) {
	warned := s.progress
	warned.Warning = warning
	s.opts.Progress(warned)
}
