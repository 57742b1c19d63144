package routine

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// What built-in functions do with a key, by name.
var (
	// These return some of the values that they are given.
	passing = strings.Fields(`coalesce nullif any some all array array_agg unnest
		array_append array_prepend array_cat array_remove array_replace`)
	// These see only whether values are there.
	counting = strings.Fields(`count exists num_nulls num_nonnulls cardinality array_length`)

	makingUUIDs = strings.Fields(`gen_random_uuid uuidv4 uuidv7 uuid_nil
		uuid_generate_v1 uuid_generate_v1mc uuid_generate_v3 uuid_generate_v4 uuid_generate_v5`)
	runningSQL = strings.Fields(`dblink dblink_exec dblink_send_query crosstab ts_stat query_to_xml table_to_xml`)
)

func (s *scope) call(name lex.Token, inside lex.Phrase) value {
	called := s.functionsNamed(name)
	isBuiltIn := len(called) == 0 && slices.Contains([]string{"", "pg_catalog"}, name.Qualifier())
	if name.Is("cast") {
		operand, typeName, _ := inside.Cut("as")
		return s.cast(s.expression(operand), s.typeOf(typeName))
	}
	if name.Is("row") {
		return s.outputs(inside)
	}
	arguments := s.arguments(inside)
	result := value{}
	switch {
	case isBuiltIn && slices.Contains(counting, name.Last()):
	case isBuiltIn && slices.Contains(passing, name.Last()):
		result.kind = null
		for _, argument := range arguments {
			result = s.meet(result, argument, mixing)
		}
		return result.named(name.Last())
	default:
		result = s.callOf(name, called, arguments, inside)
	}
	return result.named(name.Last()).labelled(name.Last() + "()")
}

func (s *scope) functionsNamed(name lex.Token) []*Function {
	var called []*Function
	for _, f := range s.schema.Functions[name.Last()] {
		if name.Qualifier() == "" {
			addOnce(&s.report.BareNames, f.Rel)
		} else if name.Qualifier() != f.Schema {
			continue
		}
		called = append(called, f)
		addOnce(&s.report.Calls, f)
	}
	return called
}

func (s *scope) arguments(inside lex.Phrase) []value {
	if isQuery(inside) {
		return []value{s.expression(inside)}
	}
	list, order, _ := inside.Skip("distinct").Cut("order by")
	s.orderBy(order, value{})
	var arguments []value
	for _, argument := range list.Split(",") {
		if argument.At(1).Is("=>", ":=") {
			argument = argument[2:]
		}
		arguments = append(arguments, s.expression(argument))
	}
	return arguments
}

// callOf judges a call that may make anything of its arguments, and returns its result.
func (s *scope) callOf(name lex.Token, called []*Function, arguments []value, inside lex.Phrase) value {
	for i, argument := range arguments {
		takesOther := func(f *Function) bool { return f.Replaced || !f.takesUUID(i) }
		isByName := inside.Has("=>", ":=")
		if argument.kind == key && len(called) > 0 && !isByName && !slices.ContainsFunc(called, takesOther) {
			does := "hands the key " + argument.String() + " to " + called[0].Signature + ", which takes only a UUID"
			s.find(Fails, argument, does, catalog.ColumnName{})
		}
		s.convert(argument, name.Last()+"()")
		if slices.ContainsFunc(called, func(f *Function) bool { return f.Replaced && f.takesUUID(i) }) {
			s.doubt(argument, "calls "+name.Last()+"(), whose argument may change type at the cutover")
		}
	}
	if slices.Contains(runningSQL, name.Last()) || slices.ContainsFunc(called, (*Function).runsSQL) {
		s.handedSQL(inside)
	}
	switch {
	case slices.Contains(makingUUIDs, name.Last()) && len(called) == 0:
		return value{typeName: uuidType}
	case slices.ContainsFunc(called, s.mayReturnKeys):
		s.report.UsesKeys = true
		return value{kind: maybeKey}
	case len(called) == 1 && !called[0].Replaced:
		return value{typeName: simplify(called[0].Result)}
	default:
		return value{}
	}
}

// mayReturnKeys reports whether a function's result changes with the tables, or may with the supplied SQL.
func (r *reader) mayReturnKeys(f *Function) bool {
	result := lex.Scan(f.Result).At(0)
	if result.Qualifier() != "" && r.findRelation(result.Qualifier(), result.Last()).changes() {
		return true
	}
	types := []string{f.Result}
	for i, typeName := range f.ArgumentTypes {
		if f.isOutput(i) {
			types = append(types, typeName)
		}
	}
	return f.Replaced && slices.ContainsFunc(types, r.schema.hasKeysOfType)
}

func (s *Schema) hasKeysOfType(typeName string) bool {
	isOfType := func(c Column) bool { return c.Key && simplify(c.Type) == simplify(typeName) }
	for _, relations := range s.Relations {
		for _, r := range relations {
			if simplify(typeName) != "" && slices.ContainsFunc(r.Columns, isOfType) {
				return true
			}
		}
	}
	return false
}

// isOutput reports whether the argument at a place is OUT, INOUT or a column of RETURNS TABLE.
func (f *Function) isOutput(i int) bool { return strings.ContainsAny(f.ArgumentModes[i], "obt") }

// takesUUID reports whether the argument at a place is a uuid.
func (f *Function) takesUUID(i int) bool {
	return i < len(f.ArgumentTypes) && simplify(f.ArgumentTypes[i]) == uuidType &&
		!slices.Contains(f.ArgumentModes[:i+1], "o")
}

func (f *Function) runsSQL() bool { return f.Tokens().Mentions("execute") }

// afterCall judges the clauses of an aggregate or a window function, and returns what follows them.
func (s *scope) afterCall(p lex.Phrase) lex.Phrase {
	if p.At(0).Is("filter") && p.At(1).Kind == lex.Group {
		s.condition(p[1].Items.Skip("where"))
		p = p[2:]
	}
	if p.At(0).Is("over") {
		groups, order, _ := p.At(1).Items.Cut("order by")
		s.groupBy(groups.Skip("partition by"), value{})
		s.orderBy(order, value{})
		p = p.From(2)
	}
	return p
}
