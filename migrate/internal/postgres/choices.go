package postgres

import (
	"fmt"
	"reflect"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
)

// needsSurvey reports whether the plan is still open to change.
func (s *session) needsSurvey() bool {
	switch s.Phase {
	case state.NotStarted, state.Prepared, state.RolledBack:
		return true
	case state.Finalized:
		return differ(s.opts.Choices, s.Plan.Choices)
	default:
		return false
	}
}

// choices returns the decisions for a new plan.
func (s *session) choices() (model.Choices, error) {
	if s.Phase == state.Prepared && !differ(s.opts.Choices, s.Plan.Choices) {
		return s.Plan.Choices, nil
	}
	return s.opts.Choices, nil
}

// checkSameChoices refuses decisions that a plan under way can no longer take in.
func (s *session) checkSameChoices() error {
	given, stored := s.opts.Choices, s.Plan.Choices
	if s.Phase != state.Starting {
		// From here on these two speak of what has appeared since the plan was made.
		given.Keep, given.Accept = nil, nil
		stored.Keep, stored.Accept = nil, nil
	}
	if differ(given, stored) {
		return fmt.Errorf("%w: it is under way with other options; give none to carry on, or roll back to change them",
			ErrWrongPhase)
	}
	return nil
}

func differ(given, stored model.Choices) bool {
	return !reflect.DeepEqual(given, model.Choices{}) && !reflect.DeepEqual(given, stored)
}
