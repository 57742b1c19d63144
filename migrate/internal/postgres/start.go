package postgres

import (
	"context"
	"errors"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/backfill"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Start brings the tables to both shapes.
func (m *Migrator) Start(ctx context.Context) error { return m.change(ctx, (*session).start) }

// Run does Start, Cutover and Finalize.
func (m *Migrator) Run(ctx context.Context) error {
	return m.change(ctx, (*session).start, (*session).cutover, (*session).finalize, (*session).warnOfLeftovers)
}

func (s *session) start(ctx context.Context) error {
	if err := s.watchReplicas(ctx); err != nil {
		return err
	}
	if err := s.begin(ctx, run.Starting); err != nil {
		return err
	}
	if s.Phase != run.Starting {
		return nil
	}
	if err := s.takeOver(ctx); err != nil {
		return err
	}
	steps, err := script.Start(s.Plan)
	if err != nil {
		return err
	}
	if err := s.runSteps(ctx, steps); err != nil {
		return errors.Join(err, s.dropStricterIndexes(ctx, steps))
	}
	return s.setPhase(ctx, run.Started)
}

func (s *session) watchReplicas(ctx context.Context) error {
	if s.opts.MaxReplicaLag == 0 {
		return nil
	}
	replicas, count, err := backfill.WatchReplicas(ctx, s.conn, s.opts.MaxReplicaLag)
	if err == nil && count == 0 {
		s.warn("no replica is connected, so --max-replica-lag has nothing to wait for")
	}
	s.replicas = replicas
	return err
}

func (s *session) backfill(ctx context.Context, step script.Step) error {
	if step.Table.Partitioned {
		return s.fillFamily(ctx, step.Table)
	}
	return s.fill(ctx, step.Name, script.FillingOf(step.Table), s.reportRows)
}

// fill runs a backfill, whose checkpoints are stored under the given name.
func (s *session) fill(ctx context.Context, name string, filling script.Filling, report func(done, total int64)) error {
	return backfill.Run(ctx, s.conn, backfill.Job{
		Filling:       filling,
		FirstPage:     s.Pages[name],
		RowsPerSecond: s.opts.RowsPerSecond,
		Replicas:      s.replicas,
		Report:        report,
		Checkpoint:    func(page int64) error { return s.conn.Run(ctx, state.PageSQL(name, page)) },
	})
}
