package survey

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

type function struct {
	model.Name
	Signature string
	Code      string       // its arguments, result and body
	Triggers  []model.Name // the tables that fire it
	Arguments string       // what those triggers pass to it
}

// byPosition matches code that depends on the number and order of a table's columns.
var byPosition = regexp.MustCompile(`(?i)(select|returning|\.)\s*\*|insert\s+into\s+\S+\s+(values|select)`)

// checkFunctions blocks on functions that seem to use a migrating key. PostgreSQL does not track
// what a body uses, so this goes by the names in it.
func (s *survey) checkFunctions(ctx context.Context) error {
	var functions []function
	err := s.tx.QueryRow(ctx, `SELECT coalesce(json_agg(f ORDER BY signature), '[]') FROM (
		SELECT nspname AS schema, proname AS rel, p.oid::regprocedure::text AS signature,
			concat_ws(' ', pg_get_function_arguments(p.oid), pg_get_function_result(p.oid), prosrc, pg_get_function_sqlbody(p.oid)) AS code,
			(SELECT json_agg(json_build_object('schema', tn.nspname, 'rel', relname)) FROM pg_trigger
				JOIN pg_class c ON c.oid = tgrelid JOIN pg_namespace tn ON tn.oid = relnamespace WHERE tgfoid = p.oid) AS triggers,
			(SELECT string_agg(replace(encode(tgargs, 'escape'), '\000', ' '), ' ') FROM pg_trigger WHERE tgfoid = p.oid) AS arguments
		FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace
		WHERE prokind IN ('f', 'p') AND nspname !~ '^pg_' AND nspname NOT IN ('information_schema', 'snowkey')
			AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')) f`).Scan(&functions)
	if err != nil {
		return fmt.Errorf("read the functions: %w", err)
	}
	choices := s.Plan.Choices
	for _, name := range choices.Accept {
		if !s.later && !slices.ContainsFunc(functions, func(f function) bool { return f.isNamed(name) }) {
			return fmt.Errorf("--accept-function %s: no such function in this database: check the spelling", name)
		}
	}
	const supply = "pass --cutover-sql with its bigint version and --rollback-sql with the present one."
	for _, f := range functions {
		object := "function " + f.Signature
		switch use := s.useBy(f); {
		case sqltext.Mentions(choices.CutoverSQL, f.Rel) && sqltext.Mentions(choices.RollbackSQL, f.Rel):
		case slices.Contains(s.functions, f.Signature):
			s.block(object, "is bound to a UUID column or to a view of one, and would stay so", "Drop it, or "+supply)
		case use != "" && !slices.ContainsFunc(choices.Accept, f.isNamed):
			s.block(object, use+", and may fail or mislead during or after the migration",
				"Accept it if it works with either kind of key and with extra columns. Otherwise "+supply, flag("--accept-function", f.Name))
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
	for _, t := range s.Plan.Tables {
		if !slices.Contains(f.Triggers, t.Name) && !sqltext.Mentions(f.Code, t.Rel) {
			continue
		}
		for _, c := range t.Columns {
			if sqltext.Mentions(f.Code+" "+f.Arguments, c.Name) {
				return "mentions " + t.Dot(c.Name)
			}
		}
		if sqltext.Mentions(f.Signature, t.String()) {
			return "takes a row of " + t.String() + ", which a row of its views is not"
		}
		if byPosition.MatchString(f.Code) {
			return "relies on the columns of " + t.String() + " by position"
		}
	}
	for _, v := range s.Plan.Views {
		if slices.Contains(f.Triggers, v.On) || sqltext.Mentions(f.Code, v.Name) {
			return "uses " + v.On.String() + ", which reads migrating keys"
		}
	}
	return ""
}
