package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/routine"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

const supplyBoth = "pass --cutover-sql with its bigint version and --rollback-sql with the present one."

var (
	boundFunction   = kind{"function_bound", "Drop it; or, if it is bound to no view, " + supplyBoth}
	failingFunction = kind{
		"function_fails",
		"Rewrite it for both kinds of key, as by declaring a variable with table.column%TYPE; drop it; or " + supplyBoth,
	}
	wholeRowFunction = kind{
		"function_whole_row",
		"Have it name the columns that it needs. Accept it only if whatever gets the row can take extra columns, " +
			"and keys that are numbers.",
	}
	unclearFunction = kind{
		"function_unclear", "Accept it if it works with either kind of key and with extra columns. Otherwise " + supplyBoth,
	}
	acceptedFunctionFails = kind{"accepted_function_fails", "Make sure that nothing calls it by then, or " + supplyBoth}

	acceptedFunctionOnViews = kind{
		"accepted_function_on_views",
		"Try it on the applications' search paths. If it exchanges no keys with its caller, use ALTER FUNCTION ... " +
			"SET search_path.",
	}
)

// checkFunctions blocks on each function that is not plainly safe, unless the user has settled it.
func (s *survey) checkFunctions(ctx context.Context) error {
	functions, err := s.readFunctions(ctx)
	if err != nil {
		return err
	}
	s.functions = functions
	for _, name := range s.Plan.Choices.Accept {
		if !s.underWay && !slices.ContainsFunc(functions, func(f *function) bool { return f.isNamed(name) }) {
			return fmt.Errorf("--accept-function %s: no such function in this database: check the spelling", name)
		}
	}
	for _, f := range functions {
		s.checkFunction(f)
	}
	s.checkTwinCallers(functions)
	return s.planFunctions(ctx, functions)
}

func (s *survey) checkFunction(f *function) {
	const fails = ", so it fails once the keys are bigints"
	isAccepted, accept := s.accepts(f), f.acceptFlag()
	isBound := slices.Contains(s.dependents.Functions, f.Signature)
	view := slices.IndexFunc(s.Plan.Views, func(v *model.View) bool { return slices.Contains(f.Changing, v.On) })
	switch {
	case isBound && view >= 0:
		s.block(boundFunction, f.object(), "is bound to the view "+s.Plan.Views[view].On.String()+
			", which a swap must drop before any supplied SQL runs")
	case f.Replaced:
	case isBound:
		s.block(boundFunction, f.object(), "is bound to a UUID column, and would stay so")
	case f.Verdict == routine.Fails && isAccepted && s.cutoverSQLNames(f.Staying.Table):
		// The supplied SQL may give the column that would stay its new type.
	// A function that only applications call may be unused. A trigger or a policy would stop them.
	case f.Verdict == routine.Fails && isAccepted && !f.runsInTrigger && !f.runsInPolicy:
		s.warn(acceptedFunctionFails, f.object(), f.explain(fails))
	case f.Verdict == routine.Fails:
		s.block(failingFunction, f.object(), f.explain(fails), s.migrateStaying(f)...)
	case isAccepted && f.missesTables():
		s.warn(acceptedFunctionOnViews, f.object(), "finds views on its caller's search path, and may need the tables")
	case isAccepted:
	case f.Verdict == routine.PassesRow:
		const changes = "; such rows gain columns at start, and their keys are bare numbers from the cutover on"
		s.block(wholeRowFunction, f.object(), f.explain(changes), accept)
	case f.Verdict == routine.Unclear:
		s.block(unclearFunction, f.object(), f.explain("; that may fail or mislead during or after the migration"), accept)
	}
}

// migrateStaying returns the flag for a column that a function takes for a reference, if it can be one.
func (s *survey) migrateStaying(f *function) []remedy {
	t := s.byName[f.Staying.Table]
	if t == nil || s.underWay {
		return nil
	}
	c := t.column(f.Staying.Column)
	if c == nil || !c.isUUID() || c.isKey || len(c.parents) > 0 || s.choices.keeps(c) {
		return nil
	}
	return []remedy{refFlag(c)}
}

func (s *survey) cutoverSQLNames(table model.Name) bool {
	return table.Rel != "" && sqltext.Mentions(s.Plan.Choices.CutoverSQL, table.Rel)
}

func (s *survey) accepts(f *function) bool {
	return slices.ContainsFunc(s.Plan.Choices.Accept, f.isNamed)
}

func (f *function) acceptFlag() remedy { return remedy{{"--accept-function", f.String()}} }

func (f *function) object() string { return "function " + f.Signature }

// explain says what the function does, what comes of that, and where it does so.
func (f *function) explain(outcome string) string {
	if f.Line == 0 {
		return f.Does + outcome
	}
	return fmt.Sprintf("%s%s (line %d: %s)", f.Does, outcome, f.Line, f.Code)
}

func (f *function) isNamed(text string) bool { return namesFunction(text, f.Name) }

// namesFunction reports whether the value of an --accept-function stands for a function.
func namesFunction(text string, f model.Name) bool {
	text, _, _ = strings.Cut(text, "(")
	path := sqltext.Path(text)
	return strings.EqualFold(path[len(path)-1], f.Rel) && (len(path) == 1 || strings.EqualFold(path[0], f.Schema))
}
