package run

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Package migrate describes these errors.
var (
	ErrBusy          = errors.New("another migration command is running")
	ErrNewerFormat   = errors.New("the migration was begun by a newer release of Snowkey")
	ErrWrongPhase    = errors.New("the migration is not ready for this step")
	ErrSchemaChanged = errors.New("the schema has changed during the migration")
)

// BlockedError means that the plan has blockers.
type BlockedError struct{ Blockers []Finding }

func (e *BlockedError) Error() string {
	return "the migration cannot begin, and nothing has been changed:" + List(e.Blockers)
}

// VerifyError means that some rows or triggers are not as they must be.
type VerifyError struct{ Faults []Finding }

func (e *VerifyError) Error() string { return "verification failed:" + List(e.Faults) }

// MySQLSession begins the Blocker of a LockError that names a session of MySQL's.
const MySQLSession = "connection "

// LockError means that a step gave up waiting for other sessions.
type LockError struct {
	Waited time.Duration
	// PID is set if one transaction was in the way. Blocker describes what was, if anything was seen.
	PID     int
	Blocker string
}

func (e *LockError) Error() string {
	waited := e.Waited.Round(time.Millisecond)
	switch {
	case e.PID != 0 && strings.HasPrefix(e.Blocker, MySQLSession):
		return fmt.Sprintf("gave up after %v, blocked by %s: let that finish, "+
			"or end it with KILL %d, and run the command again", waited, e.Blocker, e.PID)
	case e.PID != 0:
		return fmt.Sprintf("gave up after %v, blocked by %s: let that finish, "+
			"or end it with SELECT pg_terminate_backend(%d), and run the command again", waited, e.Blocker, e.PID)
	case e.Blocker != "":
		return fmt.Sprintf("gave up after %v, blocked by %s: ending one would not help; run the command again "+
			"when the database is quieter, or with a --lock-timeout that is longer than they take", waited, e.Blocker)
	default:
		return fmt.Sprintf("gave up on its locks after %v: run the command again "+
			"when the database is quieter, or with a longer --lock-timeout", waited)
	}
}
