// Package routine reads a user's function, and tells whether it works with both kinds of key. It does no I/O.
//
// PostgreSQL keeps most bodies as text, so this follows the keys through the text. It goes by what is
// harmless: a key may be compared with another, stored where keys are, tested for NULL, grouped, counted
// or shown in a message. Any other use of one is a doubt, and so is a key in code that is not understood.
package routine

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Schema is what the names in a function can stand for.
type Schema struct {
	// Relations and Functions are listed under their names, since several schemas can have the same.
	Relations map[string][]*Relation
	Functions map[string][]*Function
	// Domains gives the built-in type beneath each domain that keys have, by the domain's own name.
	Domains map[string]string
	// Path is the usual search path.
	Path []string
	// HasPartitions is set if a partitioned table migrates.
	HasPartitions bool
}

// Relation is a table, or a view that follows the keys.
type Relation struct {
	model.Name
	Columns []Column
	IsView  bool
	// Changes is set if a swap changes it.
	Changes bool
	// Root is set for a partition, which is swapped with that table and has no views of its own.
	Root *model.Name
}

// Column is a column of a Relation, with its type before the migration.
type Column struct {
	Name, Type string
	// Key is set if it turns into a bigint.
	Key     bool
	Primary bool
}

// Function is a function of the application's.
type Function struct {
	*catalog.Function
	// Replaced is set if the supplied SQL gives it another version.
	Replaced bool

	tokens lex.Phrase
}

// Tokens returns those of the body.
func (f *Function) Tokens() lex.Phrase {
	if f.tokens == nil {
		f.tokens = lex.Scan(f.Body)
	}
	return f.tokens
}

// Verdict says what becomes of a function. A later one is worse.
type Verdict int

// The verdicts.
const (
	Safe Verdict = iota
	Unclear
	// PassesRow means that it hands on a whole row, which gains columns.
	PassesRow
	// Fails means that a statement cannot run once the keys are bigints.
	Fails
)

// Problem is the worst that was found in a function, and of equals the first.
type Problem struct {
	Verdict Verdict
	// Does says what the function does, as in "compares id with who".
	Does string
	// Line counts as PostgreSQL's errors do, and Code is from that line. They are empty for a signature's problem.
	Line int
	Code string
	// Staying is set if the trouble is that this column does not migrate.
	Staying catalog.ColumnName
}

// Report is what a function does, leaving aside what those do that it calls.
type Report struct {
	Problem
	UsesKeys bool
	// Changing lists the changing relations that it names, or that fire it.
	Changing []model.Name
	// FollowsPath is set if the search path decides whether it finds one of those, or a view of it.
	FollowsPath bool
	// NeedsTables is set if it would not work on the views.
	NeedsTables bool
	// HasRowType is set if it takes or returns rows of one of them.
	HasRowType bool
	// BareNames are the names of relations and functions that it leaves to the search path.
	BareNames []string
	Calls     []*Function
}

// Read reads a function, once for each table that fires it.
func (s *Schema) Read(f *Function) *Report {
	report := &Report{}
	firings := s.firingsOf(f)
	for _, fired := range firings {
		fired.isOneOfMany = len(firings) > 1
		newReader(s, f, fired, report).read()
	}
	s.notePartitionCode(f, report)
	if report.Verdict == Fails && s.hasBigintVersion(f) {
		report.Verdict = Unclear
	}
	return report
}

// hasBigintVersion reports whether PostgreSQL will call another function of the name when it is given IDs.
func (s *Schema) hasBigintVersion(f *Function) bool {
	takesIDsInstead := func(a, b string) bool { return a == b || strings.Replace(a, "uuid", "bigint", 1) == b }
	return slices.ContainsFunc(s.Functions[f.Rel], func(other *Function) bool {
		return other != f && other.Name == f.Name && slices.EqualFunc(f.ArgumentTypes, other.ArgumentTypes, takesIDsInstead)
	})
}

// firing is the triggers that call a function on one relation. It is empty for any other call.
type firing struct {
	on                     *Relation
	arguments, transitions []string
	// isOneOfMany is set if other relations fire the function too.
	isOneOfMany bool
}

func (s *Schema) firingsOf(f *Function) []firing {
	var firings []firing
	for _, g := range f.Triggers {
		on := s.relationNamed(g.Name)
		i := slices.IndexFunc(firings, func(fired firing) bool { return fired.on == on })
		if i < 0 {
			i = len(firings)
			firings = append(firings, firing{on: on})
		}
		firings[i].arguments = append(firings[i].arguments, g.Arguments)
		firings[i].transitions = append(firings[i].transitions, g.Transitions...)
	}
	if len(firings) == 0 {
		return []firing{{}}
	}
	return firings
}

func (s *Schema) relationNamed(name model.Name) *Relation {
	for _, r := range s.Relations[name.Rel] {
		if r.Schema == name.Schema {
			return r
		}
	}
	return nil
}

func (r *Relation) changes() bool { return r != nil && r.Changes }

func (r *Relation) keyNames() []string {
	var names []string
	for _, c := range r.Columns {
		if c.Key {
			names = append(names, c.Name)
		}
	}
	return names
}

func addOnce[T comparable](list *[]T, item T) {
	if !slices.Contains(*list, item) {
		*list = append(*list, item)
	}
}
