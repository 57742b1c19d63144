package survey

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/routine"
)

// This file looks at the views, policies, checks, indexes and trigger conditions that call a function.

// passesKeysTo reports whether a view, a policy or a trigger's condition may exchange keys with a function,
// or through it with one that it calls.
func (s *survey) passesKeysTo(f *function) bool {
	returnsKeys := strings.HasPrefix(f.Result, "uuid") || strings.HasPrefix(f.Result, "bigint")
	isUnsafe := func(reached *function) bool { return reached.Verdict != routine.Safe }
	if !slices.ContainsFunc(f.reach, isUnsafe) || len(f.ArgumentTypes) == 0 && !returnsKeys {
		return false
	}
	calls := func(o model.Object) bool { return len(f.callsIn(o.Def)) > 0 }
	hasCallingTrigger := func(t *model.Table) bool {
		return slices.ContainsFunc(t.Triggers, func(g *model.Trigger) bool { return calls(g.Object) })
	}
	return slices.ContainsFunc(s.Plan.Views, func(v *model.View) bool { return calls(v.Object) }) ||
		slices.ContainsFunc(s.Plan.Policies, func(p *model.Policy) bool { return calls(p.Object) }) ||
		slices.ContainsFunc(s.Plan.Tables, hasCallingTrigger)
}

// callsIn returns the arguments of each call of the function in a definition that PostgreSQL has printed.
func (f *function) callsIn(definition string) []lex.Phrase {
	// Few definitions have the name, and scanning them all for every function would be slow.
	if !strings.Contains(definition, f.Rel) {
		return nil
	}
	var calls []lex.Phrase
	tokens := lex.Scan(definition).Flat()
	for i, t := range tokens {
		if next := tokens.At(i + 1); t.Qualifier() == f.Schema && t.Last() == f.Rel && next.Kind == lex.Group {
			calls = append(calls, next.Items)
		}
	}
	return calls
}

// checkTwinCallers blocks the checks and indexes that hand a key to an accepted function which reads the
// tables' keys. They and their twins judge every write, so one of the two would have the wrong kind.
func (s *survey) checkTwinCallers(functions []*function) {
	readsKeys := func(f *function) bool { return f.Verdict != routine.Safe && f.UsesKeys && len(f.Changing) > 0 }
	readers := model.Filter(functions, func(f *function) bool {
		return s.accepts(f) && slices.ContainsFunc(f.reach, readsKeys)
	})
	for _, t := range s.Plan.Tables {
		for _, k := range t.Checks {
			s.checkTwinCaller(model.CheckObject, k.Object, readers)
		}
		for _, x := range t.Indexes {
			s.checkTwinCaller(model.IndexObject, x.Object, readers)
		}
	}
}

func (s *survey) checkTwinCaller(kind model.ObjectKind, o model.Object, readers []*function) {
	isKey := func(t lex.Token) bool { return slices.Contains(o.Uses, t.Last()) }
	for _, f := range readers {
		if slices.ContainsFunc(slices.Concat(f.callsIn(o.Def)...).Flat(), isKey) {
			s.blockObjection(o.IDAs(kind), "it hands a key to "+f.String()+
				", which reads the tables' keys, and would be given both kinds in every write")
			return
		}
	}
}
