package migrate

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Match these with errors.Is. The errors returned add the details and what to do.
var (
	// ErrBusy means that another command is working on the database.
	ErrBusy = errors.New("another migration command is running")
	// ErrWrongPhase means that the step cannot follow the last one.
	ErrWrongPhase = errors.New("the migration is not ready for this step")
	// ErrSchemaChanged means that the schema has changed in a way that the step would undo or lose.
	ErrSchemaChanged = errors.New("the schema has changed during the migration")
	// ErrNewerFormat means that a later release of Snowkey stored the migration's state.
	ErrNewerFormat = errors.New("the migration was begun by a newer release of Snowkey")
)

// Finding is a problem with one object.
type Finding struct {
	Object  string `json:"object"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
	// Flags lists command-line flags, quoted for a shell, any one of which settles it.
	Flags []string `json:"flags,omitempty"`
}

// String returns the finding as a sentence or two.
func (f Finding) String() string {
	text := f.Object + " " + f.Problem + ". " + f.Fix
	if len(f.Flags) > 0 {
		text += " Flag: " + strings.Join(f.Flags, " or ")
	}
	return text
}

func list(findings []Finding) string {
	var b strings.Builder
	for _, f := range findings {
		b.WriteString("\n  - " + f.String())
	}
	return b.String()
}

// BlockedError means that the plan has blockers. Nothing has been changed.
type BlockedError struct{ Blockers []Finding }

func (e *BlockedError) Error() string {
	return "the migration cannot begin, and nothing has been changed:" + list(e.Blockers)
}

// VerifyError means that some rows or triggers are not as they must be.
type VerifyError struct{ Faults []Finding }

func (e *VerifyError) Error() string { return "verification failed:" + list(e.Faults) }

// LockError means that a step gave up waiting for another session. The step is left to be run again.
type LockError struct {
	Waited time.Duration
	// PID is the process ID of the blocking backend, or 0 if none was seen. Blocker describes it.
	PID     int
	Blocker string
}

func (e *LockError) Error() string {
	waited := e.Waited.Round(time.Millisecond)
	if e.PID == 0 {
		return fmt.Sprintf("gave up on its locks after %v: run the command again when the database is quieter, or with a longer --lock-timeout", waited)
	}
	return fmt.Sprintf("gave up after %v, blocked by %s: let that finish, or end it with SELECT pg_terminate_backend(%d), and run the command again",
		waited, e.Blocker, e.PID)
}
