package survey

import (
	"context"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// maxRounds bounds the look ahead. Real schemas settle in two or three rounds.
const maxRounds = 10

// lookAhead finds the blockers that the user would meet next. One decision can raise another: a
// column that migrates may be in a table that cannot change. So it surveys again with the suggested
// flags, until no more are suggested.
func (s *survey) lookAhead(ctx context.Context) error {
	given := s.choices
	var added []flag
	round := s
	for range maxRounds {
		grown := given.withSuggestions(added, round.suggested)
		if slices.Equal(grown, added) {
			break
		}
		added = grown
		var err error
		if round, err = s.survey(ctx, withFlags(s.Plan.Choices, added), s.Plan.Bits); err != nil {
			return err
		}
		s.addBlockersOf(round)
	}
	for _, f := range added {
		s.Flags = append(s.Flags, f.String())
	}
	return nil
}

// withSuggestions returns the added flags and the suggested ones, less any that contradict the user.
// Where --ref and --keep are both suggested for a column, --keep wins, since --ref has led to it.
func (c choices) withSuggestions(added, suggested []flag) []flag {
	flags := slices.Clone(added)
	for _, f := range suggested {
		isColumn := func(other *column) bool { return other.String() == f.value }
		switch {
		case slices.Contains(flags, f):
		case f.name == "--ref" && slices.Contains(flags, flag{"--keep", f.value}):
		case f.name == "--ref" && slices.ContainsFunc(c.keep, isColumn):
		case f.name == "--keep" && slices.ContainsFunc(c.refs, isColumn):
		case f.name == "--keep":
			flags = slices.DeleteFunc(flags, func(other flag) bool { return other == flag{"--ref", f.value} })
			flags = append(flags, f)
		default:
			flags = append(flags, f)
		}
	}
	return flags
}

// withFlags returns the choices as they would be with more flags. It passes over --layout, which
// raises no further decision.
func withFlags(c model.Choices, flags []flag) model.Choices {
	lists := map[string]*[]string{"--ref": &c.Refs, "--keep": &c.Keep, "--skip": &c.Skip, "--accept-function": &c.Accept}
	for _, f := range flags {
		if list := lists[f.name]; list != nil {
			*list = append(slices.Clone(*list), f.value)
		}
	}
	return c
}

// addBlockersOf adds the blockers that only a later round has.
func (s *survey) addBlockersOf(round *survey) {
	known := map[[2]string]bool{}
	for _, f := range s.Blockers {
		known[[2]string{f.Code, f.Object}] = true
	}
	for _, f := range round.Blockers {
		if !known[[2]string{f.Code, f.Object}] {
			f.Problem += " (once the other suggested flags are given)"
			s.Blockers = append(s.Blockers, f)
		}
	}
}
