package survey

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

const supplyBoth = "pass --cutover-sql with its bigint version and --rollback-sql with the present one."

var (
	boundFunction   = kind{"function_bound", "Drop it, or " + supplyBoth}
	unclearFunction = kind{
		"function_unclear", "Accept it if it works with either kind of key and with extra columns. Otherwise " + supplyBoth,
	}
)

type function struct{ *catalog.Function }

// byPosition matches code that depends on the number and order of a table's columns.
var byPosition = regexp.MustCompile(`(?i)(select|returning|\.)\s*\*|insert\s+into\s+\S+\s+(values|select)`)

// checkFunctions blocks on functions that seem to use a migrating key. PostgreSQL does not track
// what a body uses, so this goes by the names in it.
func (s *survey) checkFunctions(ctx context.Context) error {
	found, err := catalog.Functions(ctx, s.tx)
	if err != nil {
		return err
	}
	var functions []function
	for _, f := range found {
		functions = append(functions, function{f})
	}
	choices := s.Plan.Choices
	for _, name := range choices.Accept {
		if !s.underWay && !slices.ContainsFunc(functions, func(f function) bool { return f.isNamed(name) }) {
			return fmt.Errorf("--accept-function %s: no such function in this database: check the spelling", name)
		}
	}
	for _, f := range functions {
		object := "function " + f.Signature
		switch use := s.useBy(f); {
		case sqltext.Mentions(choices.CutoverSQL, f.Rel) && sqltext.Mentions(choices.RollbackSQL, f.Rel):
		case slices.Contains(s.dependents.Functions, f.Signature):
			s.block(boundFunction, object, "is bound to a UUID column or to a view of one, and would stay so")
		case use != "" && !slices.ContainsFunc(choices.Accept, f.isNamed):
			s.block(unclearFunction, object, use+", and may fail or mislead during or after the migration",
				remedy{{"--accept-function", f.String()}})
		}
	}
	return nil
}

func (f function) isNamed(name string) bool {
	name, _, _ = strings.Cut(name, "(")
	path := sqltext.Path(name)
	return strings.EqualFold(path[len(path)-1], f.Rel) && (len(path) == 1 || strings.EqualFold(path[0], f.Schema))
}

// useBy says how a function uses a migrating table, or returns the empty string.
func (s *survey) useBy(f function) string {
	code := strings.Join(slices.Concat(f.ArgumentNames, f.ArgumentTypes, []string{f.Result, f.Body}), " ")
	var firedBy []model.Name
	arguments := ""
	for _, g := range f.Triggers {
		firedBy = append(firedBy, g.Name)
		arguments += " " + g.Arguments
	}
	for _, t := range s.Plan.Tables {
		if !slices.Contains(firedBy, t.Name) && !sqltext.Mentions(code, t.Rel) {
			continue
		}
		for _, c := range t.Columns {
			if sqltext.Mentions(code+arguments, c.Name) {
				return "mentions " + t.Dot(c.Name)
			}
		}
		if sqltext.Mentions(f.Signature, t.String()) {
			return "takes a row of " + t.String() + ", which a row of its views is not"
		}
		if byPosition.MatchString(code) {
			return "relies on the columns of " + t.String() + " by position"
		}
	}
	for _, v := range s.Plan.Views {
		if slices.Contains(firedBy, v.On) || sqltext.Mentions(code, v.Name) {
			return "uses " + v.On.String() + ", which reads migrating keys"
		}
	}
	return ""
}
