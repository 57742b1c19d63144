package postgres

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// needsSurvey reports whether the plan is still open to change.
func (s *session) needsSurvey() bool {
	switch s.Phase {
	case run.NotStarted, run.Prepared, run.RolledBack:
		return true
	case run.Finalized:
		return selectsOthers(s.opts.Choices, s.Plan.Choices) || run.AddsTo(s.opts.Choices, s.Plan.Choices)
	default:
		return false
	}
}

// choices returns the decisions for a new plan. No flag makes a table migrate that an earlier one left out.
func (s *session) choices() (run.Choices, error) {
	given := s.opts.Choices
	switch {
	case s.Phase == run.Prepared:
		return run.Merge(given, s.Plan.Choices), run.CheckSkipsAll(given, s.Plan.Choices)
	case s.Phase == run.Finalized && !selectsOthers(given, s.Plan.Choices):
		given.Tables, given.Skip = s.Plan.Choices.Tables, s.Plan.Choices.Skip
	}
	return given, nil
}

// withEarlierKeeps returns the columns to keep. Those that a finalized migration kept stay, until
// --ref names them.
func (s *session) withEarlierKeeps(ctx context.Context, tx pgx.Tx, c run.Choices) ([]string, error) {
	if s.Phase != run.Finalized || len(s.Plan.Choices.Keep) == 0 {
		return c.Keep, nil
	}
	earlier, err := survey.StillThere(ctx, tx, run.Without(s.Plan.Choices.Keep, c.Refs))
	return run.Union(earlier, c.Keep), err
}

// selectsOthers reports whether the given decisions choose other tables than the stored ones.
func selectsOthers(given, stored run.Choices) bool {
	differ := func(a, b []string) bool { return len(a) > 0 && !slices.Equal(a, b) }
	return differ(given.Tables, stored.Tables) || differ(given.Skip, stored.Skip)
}

// checkSameChoices refuses decisions that a plan under way can no longer take in.
func (s *session) checkSameChoices() error {
	given := s.opts.Choices
	if s.Phase != run.Starting {
		// From here on these two speak of what has appeared since the plan was made.
		given.Keep, given.Accept = nil, nil
	}
	if run.AddsTo(given, s.Plan.Choices) {
		return run.ErrOtherChoices
	}
	return nil
}
