package routine

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// This file finds out what a name stands for.

// scope is what the names in one level of a query can see.
type scope struct {
	*reader
	outer   *scope
	sources []source
	// withs holds the rows of the queries after WITH.
	withs map[string]value
}

// source is an item after FROM. Its row is plain if its columns are not known.
type source struct {
	alias string
	row   value
}

func (s *scope) inner() *scope { return &scope{reader: s.reader, outer: s} }

var systemColumns = strings.Fields("ctid xmin xmax cmin cmax tableoid")

// name returns the value of a column or a variable.
func (s *scope) name(t lex.Token) value {
	v := s.lookUp(t.Parts)
	v.name, v.at = t.Last(), t.Start
	v.label = strings.Join(t.Parts, ".")
	if first := t.Parts[0]; first == "new" || first == "old" {
		v.label = strings.ToUpper(first) + v.label[len(first):]
	}
	s.report.UsesKeys = s.report.UsesKeys || v.holdsKeys()
	s.report.NeedsTables = s.report.NeedsTables || slices.Contains(systemColumns, t.Last())
	return v
}

func (s *scope) lookUp(parts []string) value {
	first := parts[0]
	variable, isVariable := s.variables[first]
	if len(parts) == 1 && (!isVariable || !s.variablesWin) {
		if column, found := s.column(first); found {
			return column
		}
	}
	if from, found := s.source(first); found && (len(parts) > 1 || !isVariable) {
		if from.kind == plain {
			return value{}
		}
		return s.descend(from, parts[1:])
	}
	switch {
	case isVariable:
		return s.descend(variable, parts[1:])
	case len(parts) > 2:
		// The first part is a schema, a label or the function's name.
		return s.lookUp(parts[1:])
	case len(parts) == 2:
		// It is one of the last two, so no column is meant.
		return s.top().lookUp(parts[1:])
	case s.hasUnknownSource():
		return value{}
	default:
		return s.untraced(first)
	}
}

// descend returns a field of a row, or a field of that.
func (r *reader) descend(v value, path []string) value {
	for _, name := range path {
		field, found := v.field(name)
		switch {
		case name == "*":
		case found:
			v = field
		case v.kind == maybeKey, v.whole == nil && v.holdsKeys():
			v = value{kind: maybeKey}
		case v.whole != nil && slices.Contains(rowFunctions, name):
			r.convert(v, name+"()")
			return value{}
		default:
			v = r.untraced(name)
		}
	}
	return v
}

// rowFunctions can be written as if they were columns.
var rowFunctions = strings.Fields("to_json to_jsonb row_to_json hstore")

// untraced returns the value of a name that was not found.
func (r *reader) untraced(name string) value {
	if slices.Contains(r.keyNames, name) {
		return value{kind: maybeKey}
	}
	return value{}
}

func (s *scope) column(name string) (value, bool) {
	mayBeNearer := false
	for ; s != nil; s = s.outer {
		for _, from := range s.sources {
			v, found := from.row.field(name)
			if found && mayBeNearer && v.holdsKeys() {
				return value{kind: maybeKey}, true
			}
			if found {
				return v, true
			}
		}
		mayBeNearer = mayBeNearer || slices.ContainsFunc(s.sources, source.isUnknown)
	}
	return value{}, false
}

func (from source) isUnknown() bool { return from.row.kind == plain }

func (s *scope) hasUnknownSource() bool {
	return s != nil && (slices.ContainsFunc(s.sources, source.isUnknown) || s.outer.hasUnknownSource())
}

func (s *scope) source(alias string) (value, bool) {
	for ; s != nil; s = s.outer {
		for _, from := range s.sources {
			if from.alias == alias {
				return from.row, true
			}
		}
	}
	return value{}, false
}

// rowsOf returns a row of what a name after FROM stands for.
func (s *scope) rowsOf(t lex.Token) value {
	for level := s; level != nil && len(t.Parts) == 1; level = level.outer {
		if with, found := level.withs[t.Last()]; found {
			return with
		}
	}
	if s.isTransition(t) {
		return rowOf(s.fired.on)
	}
	if named := s.relation(t.Qualifier(), t.Last()); named != nil {
		return rowOf(named)
	}
	return value{}
}

// isTransition reports whether a name is that of a trigger's old or new rows.
func (r *reader) isTransition(t lex.Token) bool {
	return r.fired.on != nil && len(t.Parts) == 1 && slices.Contains(r.fired.transitions, t.Last())
}

// relation returns the relation of a name, or nil, and notes that the function names it.
func (r *reader) relation(schema, name string) *Relation {
	named := r.findRelation(schema, name)
	if named != nil {
		r.note(named, schema == "")
	}
	return named
}

func (r *reader) findRelation(schema, name string) *Relation {
	if schema != "" {
		return r.schema.relationNamed(model.Name{Schema: schema, Rel: name})
	}
	for _, schema := range r.likelyPath() {
		if named := r.schema.relationNamed(model.Name{Schema: schema, Rel: name}); named != nil {
			return named
		}
	}
	// The caller's search path may have any schema.
	candidates := r.schema.Relations[name]
	if len(candidates) == 0 {
		return nil
	}
	return candidates[max(slices.IndexFunc(candidates, (*Relation).changes), 0)]
}

func (r *reader) likelyPath() []string {
	var path []string
	for _, schema := range lex.Scan(r.function.SearchPath) {
		path = append(path, schema.Parts...)
	}
	if r.fired.on != nil {
		path = append(path, r.fired.on.Schema)
	}
	return slices.Concat(path, []string{r.function.Schema}, r.schema.Path)
}

func (r *reader) note(named *Relation, isBare bool) {
	if isBare {
		addOnce(&r.report.BareNames, named.Rel)
	}
	switch {
	case !named.Changes:
	case named.Root != nil:
		addOnce(&r.report.Changing, *named.Root)
		r.bypassesViews = true
	default:
		addOnce(&r.report.Changing, named.Name)
		r.report.FollowsPath = r.report.FollowsPath || isBare
		r.bypassesViews = r.bypassesViews || !isBare
	}
}

// builtInTypes hide the row types of tables that have their names.
var builtInTypes = strings.Fields("name date time text record trigger line point path box circle polygon money")

// typeOf returns a value of the type that a phrase begins with.
func (r *reader) typeOf(p lex.Phrase) value {
	t := p.At(0)
	isAnchored := p.At(1).Is("%")
	var v value
	switch {
	case t.Kind != lex.Name:
	case isAnchored && p.At(2).Is("type"):
		v = r.typeOfColumn(t)
	case !isAnchored && (simplify(t.Last()) != "" || t.Is(builtInTypes...)):
		v.typeName = simplify(t.Last())
	case !isAnchored && r.schema.Domains[t.Last()] != "":
		v.typeName = simplify(r.schema.Domains[t.Last()])
	default:
		if named := r.relation(t.Qualifier(), t.Last()); named != nil {
			v = rowOf(named)
		}
	}
	// A session looks a type up only once, so it must be the same on every search path.
	r.report.NeedsTables = r.report.NeedsTables || v.holdsKeys()
	return v
}

func (r *reader) typeOfColumn(t lex.Token) value {
	if _, isVariable := r.variables[t.Parts[0]]; isVariable || len(t.Parts) == 1 {
		return r.top().lookUp(t.Parts)
	}
	table := lex.Token{Parts: t.Parts[:len(t.Parts)-1]}
	return r.descend(r.top().rowsOf(table), []string{t.Last()})
}
