package migrate

import (
	"errors"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Match these with errors.Is. The errors returned add the details and what to do.
var (
	// ErrBusy means that another command is working on the database.
	ErrBusy = run.ErrBusy
	// ErrWrongPhase means that the step cannot follow the last one.
	ErrWrongPhase = run.ErrWrongPhase
	// ErrSchemaChanged means that the schema has changed in a way that the step would undo or lose.
	ErrSchemaChanged = run.ErrSchemaChanged
	// ErrNewerFormat means that a later release of Snowkey stored the migration's state.
	ErrNewerFormat = run.ErrNewerFormat
)

// BlockedError means that the plan has blockers. Nothing has been changed.
type BlockedError struct{ Blockers []Finding }

func (e *BlockedError) Error() string {
	return (&run.BlockedError{Blockers: internalFindings(e.Blockers)}).Error()
}

// VerifyError means that some rows or triggers are not as they must be.
type VerifyError struct{ Faults []Finding }

func (e *VerifyError) Error() string {
	return (&run.VerifyError{Faults: internalFindings(e.Faults)}).Error()
}

// LockError means that a step gave up waiting for another session. The step is left to be run again.
type LockError struct {
	Waited time.Duration
	// PID is the process ID of the blocking backend, and Blocker describes it. PID is 0 if none was
	// seen, or if a stream of short transactions was in the way, which Blocker then says.
	PID     int
	Blocker string
}

func (e *LockError) Error() string { return (*run.LockError)(e).Error() }

// publicError lets errors.As find this package's error types in an internal error.
func publicError(err error) error {
	var public error
	if blocked, ok := errors.AsType[*run.BlockedError](err); ok {
		public = &BlockedError{publicFindings(blocked.Blockers)}
	}
	if failed, ok := errors.AsType[*run.VerifyError](err); ok {
		public = &VerifyError{publicFindings(failed.Faults)}
	}
	if lock, ok := errors.AsType[*run.LockError](err); ok {
		public = (*LockError)(lock)
	}
	switch {
	case public == nil:
		return err
	case public.Error() == err.Error():
		return public
	default:
		return &stepError{message: err.Error(), cause: public}
	}
}

// stepError is a public error under a message that also names the step.
type stepError struct {
	message string
	cause   error
}

func (e *stepError) Error() string { return e.message }
func (e *stepError) Unwrap() error { return e.cause }
