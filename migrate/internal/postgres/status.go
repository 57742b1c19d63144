package postgres

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/storage"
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
	pid, err := s.conn.RunningPID(ctx)
	if err != nil {
		return nil, err
	}
	status := &run.Status{Phase: s.Phase, RunningPID: pid, Tables: []string{}, Next: s.next()}
	if pid != 0 {
		status.Next = "wait for the command that is running"
	}
	if s.Plan == nil {
		return status, nil
	}
	status.Layout = s.Plan.Bits.Layout
	for _, t := range s.Plan.Tables {
		status.Tables = append(status.Tables, t.String())
	}
	status.UUIDPath, status.BigintPath = s.searchPaths()
	if status.Size, err = s.measureSize(ctx); err != nil {
		return nil, err
	}
	return status, s.countSteps(ctx, status)
}

// unfinishedCommand returns the steps of the command that is running or was interrupted, if any.
func (s *session) unfinishedCommand(ctx context.Context) ([]script.Step, error) {
	switch s.Phase {
	case run.Starting:
		return script.Start(s.Plan)
	case run.CuttingOver:
		return s.stepsInPieces(ctx, model.Bigint)
	case run.Finalizing:
		return script.Finalize(s.Plan)
	case run.RollingBack:
		return s.stepsInPieces(ctx, model.UUID)
	default:
		return nil, nil
	}
}

func (s *session) countSteps(ctx context.Context, status *run.Status) error {
	steps, err := s.unfinishedCommand(ctx)
	if err != nil {
		return err
	}
	status.Steps = len(steps)
	for status.StepsDone < len(steps) && s.isDone(steps[status.StepsDone]) {
		status.StepsDone++
	}
	if status.StepsDone == len(steps) {
		return nil
	}
	step := steps[status.StepsDone]
	status.Step = step.Title
	if step.Kind != script.Backfill {
		return nil
	}
	filled, err := s.glanceAtStorage(ctx, []model.Name{step.Table.Name}, storage.Options{})
	if err != nil {
		return err
	}
	status.StepPercent = int(min(99, 100*s.Pages[step.Name]/max(filled[0].Pages, 1)))
	return nil
}

// searchPaths returns the path on which an application finds each shape, while its views exist.
func (s *session) searchPaths() (uuid, bigint string) {
	switch s.Phase {
	case run.Prepared, run.Starting:
		return script.SearchPath(s.Plan, model.UUID), ""
	case run.Started, run.CuttingOver, run.CutOver:
		return script.SearchPath(s.Plan, model.UUID), script.SearchPath(s.Plan, model.Bigint)
	default:
		return "", ""
	}
}

// next says what to do in the present phase.
func (s *session) next() string {
	uuid, bigint := s.searchPaths()
	switch s.Phase {
	case run.NotStarted:
		return `review "snowkey migrate plan", then run "snowkey migrate prepare"`
	case run.Prepared:
		return fmt.Sprintf(`deploy the old application with search_path=%s, then run "snowkey migrate start"; `+
			`make no schema changes until the migration is over`, uuid)
	case run.Starting:
		return `run "snowkey migrate start" to carry on, or "snowkey migrate rollback"`
	case run.Started:
		return fmt.Sprintf(`deploy the new application with search_path=%s; `+
			`when every old one is stopped or has search_path=%s, run "snowkey migrate cutover"`, bigint, uuid)
	case run.CuttingOver:
		return `run "snowkey migrate cutover" to carry on, or "snowkey migrate rollback"`
	case run.CutOver:
		return `when no old application is left and you will not go back, run "snowkey migrate finalize"; ` +
			`until then "snowkey migrate rollback" works`
	case run.Finalizing:
		return `run "snowkey migrate finalize" to carry on`
	case run.Finalized:
		return s.nextAfterFinalize()
	case run.RollingBack:
		return `run "snowkey migrate rollback" to carry on`
	case run.RolledBack:
		return `the tables have their UUID keys; run "snowkey migrate prepare" to try again with the same IDs`
	default:
		return "upgrade Snowkey, which does not know the phase " + string(s.Phase)
	}
}

func (s *session) nextAfterFinalize() string {
	const retire = `run "snowkey migrate retire" to get the space back`
	const others = "to migrate others, name them with --tables, " +
		"but first take the _bigint schemas out of the application's search_path"
	choseSome := len(s.Plan.Choices.Tables)+len(s.Plan.Choices.Skip) > 0
	switch {
	case choseSome && s.Done(stepRetired):
		return "the chosen tables are migrated and retired; " + others
	case choseSome:
		return "the chosen tables are migrated; " + retire + "; " + others
	case s.Done(stepRetired):
		return "the migration is complete and retired"
	default:
		return "the migration is complete; " +
			"take the _bigint schemas out of the application's search_path at its next deploy, and " + retire
	}
}
