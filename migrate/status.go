package migrate

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// Phase says how far a migration has come.
type Phase string

// The phases. Those in -ing mean that a command is running or was interrupted.
const (
	NotStarted  Phase = "not_started"
	Prepared    Phase = "prepared"
	Starting    Phase = "starting"
	Started     Phase = "started"
	CuttingOver Phase = "cutting_over"
	CutOver     Phase = "cut_over"
	Finalizing  Phase = "finalizing"
	Finalized   Phase = "finalized"
	RollingBack Phase = "rolling_back"
	RolledBack  Phase = "rolled_back"
)

// Status is the state of a migration.
type Status struct {
	Phase Phase `json:"phase"`
	// RunningPID is the backend of the command that is at work now, or 0.
	RunningPID int      `json:"running_pid"`
	Layout     string   `json:"layout,omitempty"`
	Tables     []string `json:"tables"`
	// StepsDone and Steps count the steps of an unfinished command, and Step names its next one.
	// For a backfill, StepPercent says how much of it is done.
	StepsDone   int    `json:"steps_done"`
	Steps       int    `json:"steps"`
	Step        string `json:"step,omitempty"`
	StepPercent int    `json:"step_percent"`
	// UUIDPath and BigintPath are the search paths on which an application finds each shape, while
	// that shape's views exist.
	UUIDPath   string `json:"uuid_search_path,omitempty"`
	BigintPath string `json:"bigint_search_path,omitempty"`
	// Next says what to do now.
	Next string `json:"next"`
}

// Status reports how far the migration has come. It changes nothing, and can run beside another command.
func (m *Migrator) Status(ctx context.Context) (*Status, error) {
	status := &Status{Tables: []string{}}
	err := m.read(ctx, func(s *session) (err error) {
		if status.RunningPID, err = s.runningPID(ctx); err != nil {
			return err
		}
		status.Phase, status.Next = s.phase, s.next()
		if status.RunningPID != 0 {
			status.Next = "wait for the command that is running"
		}
		if s.plan == nil {
			return nil
		}
		status.Layout = s.plan.Bits.Layout
		for _, t := range s.plan.Tables {
			status.Tables = append(status.Tables, t.String())
		}
		status.UUIDPath, status.BigintPath = s.searchPaths()
		return s.countSteps(ctx, status)
	})
	if err != nil {
		return nil, err
	}
	return status, nil
}

func (s *session) countSteps(ctx context.Context, status *Status) error {
	var steps []script.Step
	switch s.phase {
	case Starting:
		steps = script.Start(s.plan)
	case CuttingOver:
		steps = script.Cutover(s.plan)
	case Finalizing:
		steps = script.Finalize(s.plan)
	case RollingBack:
		steps = script.Rollback(s.plan, s.done)
	default:
	}
	status.Steps = len(steps)
	for _, step := range steps {
		if s.done(step.Name) {
			status.StepsDone++
			continue
		}
		status.Step = step.Title
		if step.Kind != script.Backfill {
			break
		}
		pages, err := s.pageCount(ctx, step.Table.Name)
		status.StepPercent = int(min(99, 100*s.pages[step.Name]/max(pages, 1)))
		return err
	}
	return nil
}

func (st *state) searchPaths() (uuid, bigint string) {
	switch st.phase {
	case Prepared, Starting:
		return script.SearchPath(st.plan, "uuid"), ""
	case Started, CuttingOver, CutOver:
		return script.SearchPath(st.plan, "uuid"), script.SearchPath(st.plan, "bigint")
	default:
		return "", ""
	}
}

func (st *state) next() string {
	uuid, bigint := st.searchPaths()
	switch st.phase {
	case NotStarted:
		return `review "snowkey migrate plan", then run "snowkey migrate prepare"`
	case Prepared:
		return fmt.Sprintf(`deploy the old application with search_path=%s, then run "snowkey migrate start"; make no schema changes until the migration is over`, uuid)
	case Starting:
		return `run "snowkey migrate start" to carry on, or "snowkey migrate rollback"`
	case Started:
		return fmt.Sprintf(`deploy the new application with search_path=%s; when every old one is stopped or has search_path=%s, run "snowkey migrate cutover"`, bigint, uuid)
	case CuttingOver:
		return `run "snowkey migrate cutover" to carry on, or "snowkey migrate rollback"`
	case CutOver:
		return `when no old application is left and you will not go back, run "snowkey migrate finalize"; until then "snowkey migrate rollback" works`
	case Finalizing:
		return `run "snowkey migrate finalize" to carry on`
	case Finalized:
		if c := st.plan.Choices; len(c.Tables)+len(c.Skip) > 0 {
			return "the chosen tables are migrated; to migrate others, name them with --tables"
		}
		return "the migration is complete; take the _bigint schemas out of the application's search_path at its next deploy"
	case RollingBack:
		return `run "snowkey migrate rollback" to carry on`
	case RolledBack:
		return `the tables have their UUID keys; run "snowkey migrate prepare" to try again with the same IDs`
	}
	return "upgrade Snowkey, which does not know the phase " + string(st.phase)
}

func (st *state) wrongPhase(command string) error {
	return fmt.Errorf("%w: %s cannot run in the phase %s; %s", ErrWrongPhase, command, st.phase, st.next())
}
