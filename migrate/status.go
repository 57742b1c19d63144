package migrate

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Phase says how far a migration has come.
type Phase string

// The phases. Those in -ing mean that a command is running or was interrupted.
const (
	NotStarted  = Phase(run.NotStarted)
	Prepared    = Phase(run.Prepared)
	Starting    = Phase(run.Starting)
	Started     = Phase(run.Started)
	CuttingOver = Phase(run.CuttingOver)
	CutOver     = Phase(run.CutOver)
	Finalizing  = Phase(run.Finalizing)
	Finalized   = Phase(run.Finalized)
	RollingBack = Phase(run.RollingBack)
	RolledBack  = Phase(run.RolledBack)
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
	// Size is nil in the phase NotStarted.
	Size *MeasuredSize `json:"size,omitempty"`
	// Next says what to do now.
	Next string `json:"next"`
}

// Status reports how far the migration has come. It changes nothing, and can run beside another command.
func (m *Migrator) Status(ctx context.Context) (*Status, error) {
	s, err := m.backend().Status(ctx)
	if err != nil {
		return nil, publicError(err)
	}
	return &Status{
		Phase: Phase(s.Phase), RunningPID: s.RunningPID, Layout: s.Layout, Tables: s.Tables,
		StepsDone: s.StepsDone, Steps: s.Steps, Step: s.Step, StepPercent: s.StepPercent,
		UUIDPath: s.UUIDPath, BigintPath: s.BigintPath, Size: publicMeasuredSize(s.Size), Next: s.Next,
	}, nil
}
