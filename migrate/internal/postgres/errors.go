package postgres

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

func (s *session) wrongPhase(command string) error {
	return fmt.Errorf("%w: %s cannot run in the phase %s; %s", run.ErrWrongPhase, command, s.Phase, s.next())
}
