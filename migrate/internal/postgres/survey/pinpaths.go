package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// This file works out a pin. The applications' search paths are not known, and may be longer than the
// migration's own.

var functionPath = kind{
	"function_search_path", "Write the schema before that name, or use ALTER FUNCTION ... SET search_path.",
}

// words returns every word that a search path may be asked for, in the function or in those that it calls.
func (f *function) words() []string {
	words := []string{}
	var collect func(code string, inString bool)
	collect = func(code string, inString bool) {
		for _, t := range lex.Scan(code).Flat() {
			if t.Kind == lex.String && !inString {
				collect(strings.ReplaceAll(t.Text, "'", " "), true)
			} else if len(t.Parts) == 1 {
				words = append(words, t.Last())
			}
		}
	}
	for _, reached := range f.reach {
		collect(reached.Body, false)
	}
	for _, g := range f.Triggers {
		collect(g.Arguments, false)
	}
	return words
}

// whereabouts says which schemas have some names.
type whereabouts struct {
	// holders lists the schemas for each name. Those with operators are under the empty one.
	holders map[string][]string
	// trusted marks the schemas of this role and of superusers.
	trusted map[string]bool
}

func (s *survey) locate(ctx context.Context, names []string) (whereabouts, error) {
	objects, err := catalog.ObjectsNamed(ctx, s.tx, slices.Compact(slices.Sorted(slices.Values(names))))
	viewSchemas := script.ViewSchemas(s.Plan)
	found := whereabouts{holders: map[string][]string{}, trusted: map[string]bool{}}
	for _, object := range objects {
		if viewSchemas[object.Schema] == "" && !slices.Contains(found.holders[object.Rel], object.Schema) {
			found.holders[object.Rel] = append(found.holders[object.Rel], object.Schema)
			found.trusted[object.Schema] = object.Trusted
		}
	}
	return found, err
}

// pinFor returns a search path on which the function finds what it finds today, or blocks and returns nil.
func (s *survey) pinFor(f *function, words []string, places whereabouts) []string {
	path := slices.Clone(s.usualPath)
	isOnPath := func(schema string) bool { return slices.Contains(path, schema) }
	homes := f.homes()
	if len(homes) == 1 && homes[0] == f.Schema && !isOnPath(f.Schema) {
		path = slices.Insert(path, 0, f.Schema)
	}
	names := f.bareNames()
	for _, name := range names {
		if holders := places.holders[name]; isAmbiguous(holders, path, homes) {
			if !f.HasSearchPath {
				s.blockUnaltered(functionPath, f, fmt.Sprintf("must be given one search path while both shapes exist, "+
					"but leaves it to its caller's whether %s is in %s", name, strings.Join(holders, " or ")))
			}
			return nil
		}
	}
	more := slices.Concat(homes, model.Filter(places.holders[""], places.trusts))
	for _, word := range words {
		switch holders := places.holders[word]; {
		case slices.ContainsFunc(holders, isOnPath):
		case slices.Contains(names, word):
			more = append(more, holders...)
		default:
			// The word may be there by chance, and whoever owns a schema on the path can have their code run.
			more = append(more, model.Filter(holders, places.trusts)...)
		}
	}
	for _, schema := range append(more, f.Schema) {
		if !isOnPath(schema) {
			path = append(path, schema)
		}
	}
	return path
}

func (w whereabouts) trusts(schema string) bool { return w.trusted[schema] }

// homes returns the schemas of the tables that fire the function.
func (f *function) homes() []string {
	var homes []string
	for _, g := range f.Triggers {
		homes = append(homes, g.Schema)
	}
	return slices.Compact(slices.Sorted(slices.Values(homes)))
}

// bareNames returns the relations and functions that the function's search path is sure to be asked for.
func (f *function) bareNames() []string {
	var names []string
	for _, reached := range f.reach {
		if reached == f || !reached.HasSearchPath {
			names = append(names, reached.BareNames...)
		}
	}
	return names
}

// isAmbiguous reports whether callers may differ on which of the holders of a name they mean, as with a
// schema for each tenant. The first on the path serves for a trigger whose tables are all on the path,
// unless one of those has the name in its own schema.
func isAmbiguous(holders, path, homes []string) bool {
	if len(holders) < 2 {
		return false
	}
	first := slices.IndexFunc(path, func(schema string) bool { return slices.Contains(holders, schema) })
	return first < 0 || len(homes) == 0 || slices.ContainsFunc(homes, func(home string) bool {
		return !slices.Contains(path, home) || home != path[first] && slices.Contains(holders, home)
	})
}
