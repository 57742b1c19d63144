package survey

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/routine"
)

var functionOwner = kind{
	"function_owner", "Connect as a member of the role that owns it, or give it to the tables' owner.",
}

// safePathVersion is the first version of PostgreSQL that builds indexes with no schema on the search path.
const safePathVersion = 17

// FunctionsToAlter finds the functions that a migration under way must alter. The caller must roll tx back.
func FunctionsToAlter(ctx context.Context, tx pgx.Tx, plan *model.Plan) ([]*model.Function, error) {
	if found, err := catalog.Functions(ctx, tx); len(found) == 0 {
		return nil, err
	}
	db, err := open(ctx, tx, nil)
	if err != nil {
		return nil, err
	}
	s := &survey{database: db, underWay: true}
	scratch := *plan
	s.Plan = &scratch
	functions, err := s.readFunctions(ctx)
	if err != nil {
		return nil, err
	}
	err = s.planFunctions(ctx, functions)
	return s.Plan.Functions, err
}

// planFunctions lists the functions that must be pinned, or compiled again when their keys change type.
func (s *survey) planFunctions(ctx context.Context, functions []*function) error {
	pins, err := s.findPins(ctx, functions)
	if err != nil {
		return err
	}
	relations := map[*function][]model.Name{}
	for _, f := range functions {
		for _, reached := range f.reach {
			// A function can be handed a row by its caller, and keys by one that it calls.
			relations[reached] = append(relations[reached], f.Changing...)
			relations[f] = append(relations[f], reached.Changing...)
		}
	}
	s.Plan.Functions = nil
	for _, f := range functions {
		remembersTypes := f.Language == "plpgsql" && !f.Replaced && len(relations[f]) > 0
		switch {
		case !f.Owned && (f.Replaced || remembersTypes && f.UsesKeys || pins[f] != nil && !f.HasSearchPath):
			s.blockUnaltered(functionOwner, f, "belongs to another role, and must be altered to work with both kinds of key")
		case f.Owned && (remembersTypes || pins[f] != nil):
			altered := &model.Function{Signature: f.Signature, Pin: pins[f], Relations: relations[f]}
			s.Plan.Functions = append(s.Plan.Functions, altered)
		}
	}
	return nil
}

// blockUnaltered reports a function that cannot be altered. The user can vouch for one that no trigger runs.
func (s *survey) blockUnaltered(k kind, f *function, problem string) {
	switch {
	case f.runsInTrigger || f.Replaced && k == functionOwner:
		s.block(k, f.object(), problem)
	case !s.accepts(f):
		s.block(k, f.object(), problem, f.acceptFlag())
	}
}

// findPins returns the search path for each function that needs one of its own.
func (s *survey) findPins(ctx context.Context, functions []*function) (map[*function][]string, error) {
	words := map[*function][]string{}
	var all []string
	inIndexes := s.calledByIndexes(functions)
	for _, f := range functions {
		if f.mustSeeTables() || inIndexes[f] {
			words[f] = f.words()
			all = append(all, words[f]...)
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	places, err := s.locate(ctx, all)
	if err != nil {
		return nil, err
	}
	pins := map[*function][]string{}
	for _, f := range functions {
		needsNoSchema := !slices.ContainsFunc(words[f], func(word string) bool { return places.holders[word] != nil })
		if words[f] != nil && (f.mustSeeTables() || !needsNoSchema) {
			pins[f] = s.pinFor(f, words[f], places)
		}
	}
	return pins, nil
}

// mustSeeTables reports whether the function would go wrong if its names stood for its caller's views.
func (f *function) mustSeeTables() bool {
	if f.servesTables {
		return slices.ContainsFunc(f.reach, func(reached *function) bool {
			return reached.Replaced || reached.FollowsPath && (reached == f || !reached.HasSearchPath)
		})
	}
	// One that may exchange keys with its caller must stay on that caller's views.
	return f.FollowsPath && f.NeedsTables && f.Verdict == routine.Safe && !f.Replaced
}

// missesTables reports whether the function may not work on its caller's views, and gets no pin all the same.
func (f *function) missesTables() bool {
	return f.FollowsPath && f.NeedsTables && !f.HasSearchPath && !f.runsInTrigger && !f.mustSeeTables()
}

// doubtUnlessPinnable takes back the verdict on a function that is safe only with a pin, and cannot have one.
func (f *function) doubtUnlessPinnable() {
	if f.servesTables || f.HasSearchPath || !f.mustSeeTables() {
		return
	}
	const needs = "needs the tables themselves, but finds their views on its caller's search path, and "
	isUnsafe := func(reached *function) bool { return reached.Verdict != routine.Safe && !reached.HasSearchPath }
	if i := slices.IndexFunc(f.reach, isUnsafe); i >= 0 {
		f.Verdict, f.Does = routine.Unclear, needs+"calls "+f.reach[i].Signature+", which may need those"
	}
	if f.commits() {
		f.Verdict, f.Does = routine.Unclear, needs+"could not commit with one of its own"
	}
}

// calledByIndexes returns the functions that would not find what they name while a twin index is built.
func (s *survey) calledByIndexes(functions []*function) map[*function]bool {
	if s.session.Version < safePathVersion {
		return nil
	}
	migrates := func(oid uint32) bool {
		return slices.ContainsFunc(s.tables, func(t *table) bool { return t.OID == oid && s.Plan.Table(t.Name) != nil })
	}
	called := map[*function]bool{}
	for _, f := range functions {
		if !slices.ContainsFunc(f.IndexedTables, migrates) {
			continue
		}
		// One in SQL is inlined, and a pin would keep queries from matching its index.
		for _, reached := range f.reach {
			called[reached] = reached.Language == "plpgsql"
		}
	}
	return called
}
