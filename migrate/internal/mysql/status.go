package mysql

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/script"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Status reports how far the migration has come. It changes nothing, and can run beside another command.
func (m *Migrator) Status(ctx context.Context) (status *run.Status, err error) {
	err = m.read(ctx, func(s *session) error {
		status, err = s.status(ctx)
		return err
	})
	return status, err
}

func (s *session) status(ctx context.Context) (*run.Status, error) {
	id, err := s.conn.RunningID(ctx)
	if err != nil {
		return nil, err
	}
	status := &run.Status{Phase: s.Phase, RunningPID: id, Tables: []string{}, Next: s.next()}
	if s.Plan != nil {
		err = s.describe(ctx, status)
	}
	if id != 0 {
		status.Next = "wait for the command that is running"
	}
	return status, err
}

func (s *session) describe(ctx context.Context, status *run.Status) error {
	own, err := s.ownTables(ctx)
	if err != nil {
		return err
	}
	twins, err := s.twinTables(ctx)
	if err != nil {
		return err
	}
	status.Layout, status.Size = s.Plan.Bits.Layout, &run.MeasuredSize{}
	for _, t := range s.Plan.Tables {
		status.Tables = append(status.Tables, t.Name)
		if !own.HasTable(t.Name) && !twins.HasTable(t.Name) {
			status.Size.Missing = append(status.Size.Missing, t.Name)
		}
	}
	for _, t := range append(own, twins...) {
		if s.Plan.Table(t.Name) != nil {
			status.Size.Add(t.RowBytes, t.IndexBytes)
		} else if t.Name == convention.MapByID || t.Name == convention.MapByUUID {
			status.Size.Map += t.RowBytes
		}
	}
	if s.Phase == run.Finalized && len(twins) > 0 {
		status.Next += fmt.Sprintf("; before the next schema change, "+
			"point the application's DSN at %s and drop the database %s",
			s.conn.Database, s.conn.BigintDatabase())
	}
	return s.countSteps(status)
}

func (s *session) countSteps(status *run.Status) error {
	var steps []script.Step
	var err error
	switch s.Phase {
	case run.Starting:
		steps, err = s.script().Start("")
	case run.Finalizing:
		steps = s.script().Finalize()
	case run.RollingBack:
		steps = s.script().Rollback()
	default:
	}
	status.Steps = len(steps)
	for status.StepsDone < len(steps) && s.Finished[steps[status.StepsDone].Name] {
		status.StepsDone++
	}
	if status.StepsDone < len(steps) {
		status.Step, status.StepPercent = steps[status.StepsDone].Title, s.Percent
	}
	return err
}

// next says what to do in the present phase.
func (s *session) next() string {
	switch s.Phase {
	case run.NotStarted:
		return `review "snowkey migrate plan", then run "snowkey migrate start"`
	case run.Prepared:
		return `run "snowkey migrate start", and make no schema changes until the migration is over`
	case run.Starting:
		return `run "snowkey migrate start" to carry on, or "snowkey migrate rollback"`
	case run.Started:
		return fmt.Sprintf(`deploy the new application on the database %s, with rights on %s too; `+
			`when every old one is stopped, run "snowkey migrate cutover"`, s.conn.BigintDatabase(), s.conn.Database)
	case run.CutOver:
		return `when nothing reads the old tables and you will not go back, run "snowkey migrate finalize"; ` +
			`until then "snowkey migrate rollback" works`
	case run.Finalizing:
		return fmt.Sprintf(`run "snowkey migrate finalize" to carry on; `+
			`until it has ended, %s holds the only copy of some rows`,
			s.conn.BigintDatabase())
	case run.Finalized:
		if s.Finished[state.Retired] {
			return "the migration is complete and retired"
		}
		return `the migration is complete; run "snowkey migrate retire" to get more space back`
	case run.RollingBack:
		return `run "snowkey migrate rollback" to carry on`
	case run.RolledBack:
		return `the tables have their UUID keys; run "snowkey migrate start" to try again with the same IDs`
	default:
		return "upgrade Snowkey, which does not know the phase " + string(s.Phase)
	}
}
