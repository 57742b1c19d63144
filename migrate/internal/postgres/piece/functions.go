package piece

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// function is one of the user's. PostgreSQL does not track what a body uses, so ties go by the names
// in it. A name that is there by chance only makes a piece larger.
type function struct {
	name, code string
	firedBy    []model.Name
	// names holds the tables and views that its own code names, and calls the functions.
	names model.Piece
	calls []*function
}

func readFunctions(ctx context.Context, tx pgx.Tx) ([]*function, error) {
	found, err := catalog.Functions(ctx, tx)
	var functions []*function
	for _, f := range found {
		code := slices.Concat(f.ArgumentTypes, []string{f.Result, f.Body})
		var firedBy []model.Name
		for _, trigger := range f.Triggers {
			code = append(code, trigger.Arguments)
			firedBy = append(firedBy, trigger.Name)
		}
		functions = append(functions, &function{name: f.Rel, code: strings.Join(code, " "), firedBy: firedBy})
	}
	return functions, err
}

// tiesOfCode ties together the parts between which a function or the supplied SQL can pass a key.
// Code finds columns by name, so it would otherwise meet a UUID in one table and an ID in the next.
func tiesOfCode(p *model.Plan, functions []*function, relations []model.Name) []model.Piece {
	parts, keyNames := p.Parts(), keyNames(p)
	for _, f := range functions {
		f.names = append(namedIn(f.code, parts), namedByPartitions(f.code, p)...)
		f.calls = model.Filter(functions, func(callee *function) bool { return sqltext.Mentions(f.code, callee.name) })
	}
	supplied := p.Choices.CutoverSQL + "\n" + p.Choices.RollbackSQL
	ties := []model.Piece{append(namedIn(supplied, parts), model.SuppliedSQL)}
	// The supplied SQL can also alter a table outside the plan, to which a function passes keys.
	altered := model.Filter(relations, func(r model.Name) bool {
		return p.Table(r) == nil && sqltext.Mentions(supplied, r.Rel)
	})
	for _, f := range functions {
		var named model.Piece
		var usesKeys, replaced bool
		for _, reached := range f.reach() {
			named = append(named, reached.names...)
			usesKeys = usesKeys || reached.usesKeys(keyNames)
			replaced = replaced || sqltext.Mentions(supplied, reached.name) || reached.namesAny(altered)
		}
		switch {
		case replaced:
			ties = append(ties, slices.Concat(named, f.users(p), model.Piece{model.SuppliedSQL}))
		case usesKeys && len(named) > 0:
			ties = append(ties, slices.Concat(named, f.users(p)))
		}
	}
	return ties
}

// keyNames returns the names of the migrating columns and of the views' keys, each once.
func keyNames(p *model.Plan) []string {
	var names []string
	for _, t := range p.Tables {
		for _, c := range t.Columns {
			names = append(names, c.Name)
		}
	}
	for _, v := range p.Views {
		for _, c := range v.Columns {
			if c.NewType != c.Type {
				names = append(names, c.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// namedIn returns the tables and views whose names are in some code.
func namedIn(code string, parts model.Piece) model.Piece {
	code = strings.ToLower(code)
	return model.Filter(parts, func(part model.ObjectID) bool {
		isRelation := part.Kind == model.TableObject || part.Kind == model.ViewObject
		return isRelation && sqltext.Mentions(code, part.On.Rel)
	})
}

// namedByPartitions returns the partitioned tables of which some code names a partition.
func namedByPartitions(code string, p *model.Plan) model.Piece {
	code = strings.ToLower(code)
	var named model.Piece
	for _, t := range p.PartitionedTables() {
		if slices.ContainsFunc(t.Partitions, func(name model.Name) bool { return sqltext.Mentions(code, name.Rel) }) {
			named = append(named, model.TableID(t.Name))
		}
	}
	return named
}

func (f *function) usesKeys(keyNames []string) bool {
	mentioned := func(name string) bool { return sqltext.Mentions(f.code, name) }
	return wholeRow.MatchString(f.code) || slices.ContainsFunc(keyNames, mentioned)
}

// wholeRow matches code that can move keys without naming them.
var wholeRow = regexp.MustCompile(`(?i)\*|%\s*rowtype|\b(record|table|natural)\b|\b(new|old)\s*[^.;\s\w]`)

func (f *function) namesAny(relations []model.Name) bool {
	return slices.ContainsFunc(relations, func(r model.Name) bool { return sqltext.Mentions(f.code, r.Rel) })
}

// reach returns the function and all that it calls, however indirectly.
func (f *function) reach() []*function {
	reached := []*function{f}
	for i := 0; i < len(reached); i++ {
		for _, callee := range reached[i].calls {
			if !slices.Contains(reached, callee) {
				reached = append(reached, callee)
			}
		}
	}
	return reached
}

// users returns the parts that fire the function or call it.
func (f *function) users(p *model.Plan) model.Piece {
	var users model.Piece
	for _, t := range p.Tables {
		calls := func(g *model.Trigger) bool { return sqltext.Mentions(g.Def, f.name) }
		if slices.Contains(f.firedBy, t.Name) || slices.ContainsFunc(t.Triggers, calls) {
			users = append(users, model.TableID(t.Name))
		}
	}
	for _, v := range p.Views {
		if sqltext.Mentions(v.Def+" "+strings.Join(v.Parts, " "), f.name) {
			users = append(users, v.IDAs(model.ViewObject))
		}
	}
	for _, policy := range p.Policies {
		if sqltext.Mentions(policy.Def, f.name) {
			users = append(users, policy.IDAs(model.PolicyObject))
		}
	}
	return users
}
