package survey

import (
	"slices"

	"github.com/snowkey-go/snowkey/internal/shell"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// kind is a kind of finding. Programs match on its code, so that never changes.
type kind struct{ code, fix string }

func flag(name, value string) string { return name + " " + shell.Word(value) }

func refFlag(c *column) string  { return flag("--ref", c.String()) }
func keepFlag(c *column) string { return flag("--keep", c.String()) }

// leaveOut returns the flags that keep a column as it is, together with those that it refers to.
func leaveOut(c *column) []string {
	sources := c.sources()
	switch {
	case len(sources) != 1:
		return nil
	case sources[0].isKey:
		return []string{flag("--skip", flagName(sources[0].table.Name))}
	default:
		return []string{keepFlag(sources[0])}
	}
}

func (k kind) finding(object, problem string, flags []string) run.Finding {
	return run.Finding{Code: k.code, Object: object, Problem: problem, Fix: k.fix, Flags: flags}
}

// block reports a blocker. Any one of the flags settles it, and the likeliest comes first.
func (s *survey) block(k kind, object, problem string, flags ...string) {
	s.Blockers = append(s.Blockers, k.finding(object, problem, flags))
	if len(flags) > 0 && !slices.Contains(s.Flags, flags[0]) {
		s.Flags = append(s.Flags, flags[0])
	}
}

func (s *survey) warn(k kind, object, problem string, flags ...string) {
	s.Warnings = append(s.Warnings, k.finding(object, problem, flags))
}
