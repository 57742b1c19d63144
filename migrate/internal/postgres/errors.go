package postgres

import (
	"errors"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Package migrate describes these errors.
var (
	ErrWrongPhase    = errors.New("the migration is not ready for this step")
	ErrSchemaChanged = errors.New("the schema has changed during the migration")
)

// BlockedError means that the plan has blockers.
type BlockedError struct{ Blockers []model.Finding }

func (e *BlockedError) Error() string {
	return "the migration cannot begin, and nothing has been changed:" + model.List(e.Blockers)
}

// VerifyError means that some rows or triggers are not as they must be.
type VerifyError struct{ Faults []model.Finding }

func (e *VerifyError) Error() string { return "verification failed:" + model.List(e.Faults) }

func (s *session) wrongPhase(command string) error {
	return fmt.Errorf("%w: %s cannot run in the phase %s; %s", ErrWrongPhase, command, s.Phase, s.next())
}
