package survey

import (
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// maxRounds bounds the look ahead. Real schemas settle in two to four rounds.
const maxRounds = 20

// lookAhead finds the blockers that the user would meet next. One decision can raise another: a
// column that migrates may be in a table that cannot change. So it surveys again with the suggested
// flags, until no more are suggested.
func (s *survey) lookAhead(ctx context.Context) error {
	var added []flag
	round := s
	for range maxRounds {
		grown := withSuggestions(added, round.suggested)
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
	s.noteWhatFlagsSettle(round)
	return nil
}

// withSuggestions returns the flags for the next round.
func withSuggestions(added, suggested []flag) []flag {
	flags := slices.Clone(added)
	for _, f := range suggested {
		isKept := f.name == "--ref" && slices.Contains(added, flag{"--keep", f.value})
		if !isKept && !slices.Contains(flags, f) {
			flags = append(flags, f)
		}
	}
	// To leave a key out can remove the reason for other flags, and a --ref to that key would then cut
	// its rows off. So those are dropped, and the next round suggests them again if it needs them.
	if slices.ContainsFunc(flags[len(added):], flag.leavesOut) {
		return model.Filter(flags, flag.leavesOut)
	}
	return flags
}

func (f flag) leavesOut() bool { return f.name == "--keep" || f.name == "--skip" }

// withFlags returns the choices as they would be with more flags. It passes over --layout, which
// raises no further decision.
func withFlags(c run.Choices, flags []flag) run.Choices {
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
	known := s.blocked()
	for _, f := range round.Blockers {
		if !known[subjectOf(f)] {
			f.Problem += " (once the other suggested flags are given)"
			s.Blockers = append(s.Blockers, f)
		}
	}
}

// noteWhatFlagsSettle makes sure that a blocker has flags just if the suggested ones settle it. The
// last round had them all.
func (s *survey) noteWhatFlagsSettle(last *survey) {
	remains := last.blocked()
	for i, f := range s.Blockers {
		switch {
		case remains[subjectOf(f)] && f.Code != otherLayout.code && f.Code != layoutNotInstalled.code:
			s.Blockers[i].Flags = nil
		case len(f.Flags) == 0:
			s.Blockers[i].Flags = []string{strings.Join(s.Flags, " ")}
		}
	}
}

// subject identifies a finding from one round to the next.
type subject struct{ code, object string }

func subjectOf(f run.Finding) subject { return subject{f.Code, f.Object} }

func (s *survey) blocked() map[subject]bool {
	subjects := map[subject]bool{}
	for _, f := range s.Blockers {
		subjects[subjectOf(f)] = true
	}
	return subjects
}
