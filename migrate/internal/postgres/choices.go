package postgres

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/survey"
)

// needsSurvey reports whether the plan is still open to change.
func (s *session) needsSurvey() bool {
	switch s.Phase {
	case state.NotStarted, state.Prepared, state.RolledBack:
		return true
	case state.Finalized:
		return selectsOthers(s.opts.Choices, s.Plan.Choices) || addsTo(s.opts.Choices, s.Plan.Choices)
	default:
		return false
	}
}

// choices returns the decisions for a new plan. No flag makes a table migrate that an earlier one left out.
func (s *session) choices() (model.Choices, error) {
	given := s.opts.Choices
	switch {
	case s.Phase == state.Prepared:
		return merge(given, s.Plan.Choices), checkSkipsAll(given, s.Plan.Choices)
	case s.Phase == state.Finalized && !selectsOthers(given, s.Plan.Choices):
		given.Tables, given.Skip = s.Plan.Choices.Tables, s.Plan.Choices.Skip
	}
	return given, nil
}

// withEarlierKeeps returns the columns to keep. Those that a finalized migration kept stay, until
// --ref names them.
func (s *session) withEarlierKeeps(ctx context.Context, tx pgx.Tx, c model.Choices) ([]string, error) {
	if s.Phase != state.Finalized || len(s.Plan.Choices.Keep) == 0 {
		return c.Keep, nil
	}
	earlier, err := survey.StillThere(ctx, tx, without(s.Plan.Choices.Keep, c.Refs))
	return union(earlier, c.Keep), err
}

// merge adds the given decisions to the stored ones. Where two are at odds, the given one wins.
func merge(given, stored model.Choices) model.Choices {
	merged := model.Choices{
		Layout:      cmp.Or(given.Layout, stored.Layout),
		Tables:      stored.Tables,
		Skip:        union(without(stored.Skip, given.Tables), given.Skip),
		Refs:        union(without(stored.Refs, given.Keep), given.Refs),
		Keep:        union(without(stored.Keep, given.Refs), given.Keep),
		CreatedAt:   stored.CreatedAt,
		Accept:      union(stored.Accept, given.Accept),
		CutoverSQL:  cmp.Or(given.CutoverSQL, stored.CutoverSQL),
		RollbackSQL: cmp.Or(given.RollbackSQL, stored.RollbackSQL),
	}
	if len(given.Tables) > 0 {
		merged.Tables = given.Tables
	}
	// A later creation time overrides an earlier one, so the order counts.
	if len(given.CreatedAt) > 0 {
		merged.CreatedAt = slices.Concat(without(stored.CreatedAt, given.CreatedAt), given.CreatedAt)
	}
	return merged
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func without(names, others []string) []string {
	return model.Filter(names, func(name string) bool { return !slices.Contains(others, name) })
}

// checkSkipsAll refuses a --skip that could mean either "these too" or "these instead".
func checkSkipsAll(given, stored model.Choices) error {
	unnamed := without(stored.Skip, slices.Concat(given.Skip, given.Tables))
	if len(given.Skip) == 0 || len(unnamed) == 0 {
		return nil
	}
	return fmt.Errorf("%w: it was prepared with --skip %s, which this --skip leaves out; "+
		"name them all, or roll back to forget the stored decisions", ErrWrongPhase, strings.Join(unnamed, ","))
}

// selectsOthers reports whether the given decisions choose other tables than the stored ones.
func selectsOthers(given, stored model.Choices) bool {
	differ := func(a, b []string) bool { return len(a) > 0 && !slices.Equal(a, b) }
	return differ(given.Tables, stored.Tables) || differ(given.Skip, stored.Skip)
}

// addsTo reports whether the given decisions say anything that the stored ones do not.
func addsTo(given, stored model.Choices) bool {
	return !reflect.DeepEqual(merge(given, stored), merge(model.Choices{}, stored))
}

// checkSameChoices refuses decisions that a plan under way can no longer take in.
func (s *session) checkSameChoices() error {
	given := s.opts.Choices
	if s.Phase != state.Starting {
		// From here on these two speak of what has appeared since the plan was made.
		given.Keep, given.Accept = nil, nil
	}
	if addsTo(given, s.Plan.Choices) {
		return fmt.Errorf("%w: it is under way with other options; give none to carry on, or roll back to change them",
			ErrWrongPhase)
	}
	return nil
}
