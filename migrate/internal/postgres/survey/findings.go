package survey

import (
	"regexp"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// kind is a kind of finding. Programs match on its code, so that never changes. Its fix names no
// object, so that it can be printed once for all findings of the kind.
type kind struct{ code, fix string }

// flag is a command-line flag with its value.
type flag struct{ name, value string }

// remedy is a set of flags that together settle a finding.
type remedy []flag

func refFlag(c *column) remedy  { return remedy{{"--ref", c.String()}} }
func keepFlag(c *column) remedy { return remedy{{"--keep", c.String()}} }

var plainInShell = regexp.MustCompile(`^[\w.,:=+/-]+$`)

// String returns the flag as it is typed into a shell.
func (f flag) String() string {
	if plainInShell.MatchString(f.value) {
		return f.name + " " + f.value
	}
	return f.name + " '" + strings.ReplaceAll(f.value, "'", `'\''`) + "'"
}

func (r remedy) String() string {
	var flags []string
	for _, f := range r {
		flags = append(flags, f.String())
	}
	return strings.Join(flags, " ")
}

func (k kind) finding(object, problem string, remedies []remedy) run.Finding {
	f := run.Finding{Code: k.code, Object: object, Problem: problem, Fix: k.fix}
	for _, r := range remedies {
		f.Flags = append(f.Flags, r.String())
	}
	return f
}

// block reports a blocker. Any one of the remedies settles it, and the likeliest comes first.
func (s *survey) block(k kind, object, problem string, remedies ...remedy) {
	remedies = model.Filter(remedies, s.given.allow)
	s.Blockers = append(s.Blockers, k.finding(object, problem, remedies))
	if len(remedies) > 0 {
		s.suggested = append(s.suggested, remedies[0]...)
	}
}

func (s *survey) warn(k kind, object, problem string, remedies ...remedy) {
	s.Warnings = append(s.Warnings, k.finding(object, problem, remedies))
}

// describe names something that belongs to a table, for a person.
func describe(kind model.ObjectKind, on model.Name, name string) string {
	return model.ObjectID{Kind: kind, On: on, Name: name}.String()
}
