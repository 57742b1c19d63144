package keyuse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// What built-in functions and operators do with a key, by name.
var (
	// These return the keys that they are given, and the second only some of them.
	passing = strings.Fields(`array_append array_prepend array_cat array_reverse array_fill
		any_value first_value last_value nth_value lag lead`)
	sifting = strings.Fields(`array_remove array_replace trim_array`)
	// These see only whether keys are there.
	counting = strings.Fields(`count num_nulls num_nonnulls cardinality array_length array_lower array_upper
		array_ndims array_dims generate_subscripts`)
	comparing = strings.Fields(`= <> *= *<> array_position array_positions`)
	searching = strings.Fields(`&& @> <@`)
	// These compare keys by order, and the first also return them.
	picking  = strings.Fields(`min max array_sort`)
	ordering = strings.Fields(`< <= > >=`)
	// These write out all that they are given. Listing them only spares false findings where the result
	// is merely counted, grouped or tested for NULL.
	spelling = strings.Fields(`|| concat concat_ws format string_agg array_to_string to_json to_jsonb row_to_json
		array_to_json json_agg jsonb_agg json_build_object jsonb_build_object json_build_array jsonb_build_array`)
)

// The values of a SubLink's subLinkType.
const (
	existsLink = 0
	scalarLink = 4
	arrayLink  = 6
)

func (s *scope) expression(t *Tree) Value {
	if t == nil {
		return Value{}
	}
	switch t.kind {
	case "VAR":
		return s.column(t)
	case "SUBLINK":
		return s.subLink(t)
	case "PARAM":
		return nth(s.subLinkColumns, t.number("paramid"))
	case "FUNCEXPR":
		result := s.RowTypes[t.oid("funcresulttype")].wholeRow()
		return s.call(t.oid("funcid"), s.expression(t.field("args"))).or(result)
	case "AGGREF":
		return s.aggregate(t)
	case "WINDOWFUNC":
		return s.call(t.oid("winfnoid"), s.expression(t.field("args"))).or(s.expression(t.field("aggfilter")))
	case "OPEXPR", "SCALARARRAYOPEXPR", "DISTINCTEXPR":
		return s.operator(t)
	case "ROWCOMPAREEXPR":
		return s.children(t).ordered("a comparison of rows").compared()
	case "MINMAXEXPR":
		return s.children(t).ordered("LEAST or GREATEST")
	case "NULLTEST":
		return s.nullTest(t)
	case "COERCEVIAIO":
		return s.cast(s.children(t), t.oid("resulttype"))
	case "CASEEXPR":
		// The value after CASE is compared with those after WHEN.
		results := s.expression(t.field("args")).or(s.expression(t.field("defresult")))
		return results.or(s.expression(t.field("arg")).compared())
	case "NULLIFEXPR":
		return s.children(t).sifted()
	case "SUBSCRIPTINGREF":
		if isSlice := t.field("reflowerindexpr") != nil; isSlice {
			return s.children(t).sifted()
		}
		return s.children(t).sifted().element()
	case "ARRAYEXPR":
		return s.children(t).gathered()
	case "", "TARGETENTRY", "NAMEDARGEXPR", "CASEWHEN", "COALESCEEXPR", "ROWEXPR", "RELABELTYPE", "COLLATEEXPR":
		return s.children(t)
	case "GROUPINGFUNC":
		return Value{}
	default:
		return s.children(t).converted(describeNode(t.kind))
	}
}

func describeNode(kind string) string {
	switch {
	case strings.HasPrefix(kind, "JSON"):
		return "a JSON expression"
	case strings.HasPrefix(kind, "XML"):
		return "an XML expression"
	case strings.Contains(kind, "COERCE"):
		return "a cast"
	default:
		return "an expression"
	}
}

func (s *scope) children(t *Tree) Value {
	var all Value
	for _, item := range t.items {
		all = all.or(s.expression(item))
	}
	return all
}

func (s *scope) cast(v Value, to uint32) Value {
	const cause = "a cast"
	switch {
	case to == pgtype.TextOID || to == pgtype.VarcharOID || to == pgtype.BPCharOID:
		return v.spelt(cause)
	case v.Row && s.RowTypes[to].HasTwins:
		return v // A rehearsal casts a clone's row to that of its table.
	case to == pgtype.UUIDOID:
		v.ReadAsUUID = cmp.Or(v.ReadAsUUID, v.Spelt)
	}
	return v.converted(cause)
}

func (s *scope) call(function uint32, args Value) Value {
	switch name := s.Functions[function]; {
	case slices.Contains(passing, name):
		return args
	case name == "array_agg":
		return args.gathered()
	case name == "unnest":
		return args.element()
	case slices.Contains(sifting, name):
		return args.sifted()
	case slices.Contains(counting, name):
		return args.counted()
	case slices.Contains(comparing, name):
		return args.compared()
	case slices.Contains(picking, name):
		return args.ordered(name + "()")
	case slices.Contains(spelling, name):
		return args.spelt(name + "()")
	case name == "lower" || name == "upper":
		return args // They take only text, and different keys still differ.
	case name == "bpchar" || name == "varchar":
		return args.converted("a cast")
	case s.Trusted[function]:
		return Value{Changes: args.Changes}.converted(name + "()")
	default:
		return args.converted(name + "()")
	}
}

func (s *scope) operator(t *Tree) Value {
	args := s.expression(t.field("args"))
	name := s.Operators[t.oid("opno")]
	switch cause := "the operator " + name; {
	case slices.Contains(searching, name), slices.Contains(comparing, name) && t.kind == "SCALARARRAYOPEXPR":
		return args.searched()
	case slices.Contains(comparing, name):
		return args.compared()
	case slices.Contains(ordering, name):
		return args.ordered(cause).compared()
	case name == "||" && t.oid("opresulttype") == pgtype.Int8ArrayOID:
		return args
	case slices.Contains(spelling, name):
		return args.spelt(cause)
	default:
		return args.converted(cause)
	}
}

func (s *scope) aggregate(t *Tree) Value {
	args := s.expression(t.field("aggdirectargs"))
	for _, entry := range t.list("args") {
		// The others are there only to be sorted by.
		if !entry.is("resjunk") {
			args = args.or(s.expression(entry))
		}
	}
	// DISTINCT sorts too.
	order := s.clause(slices.Concat(t.list("aggorder"), t.list("aggdistinct")), t.list("args"))
	if order != (Value{}) {
		args.Sorted = cmp.Or(args.Sorted, "an aggregate's ORDER BY or DISTINCT")
	}
	return s.call(t.oid("aggfnoid"), args).or(s.expression(t.field("aggfilter")))
}

func (s *scope) nullTest(t *Tree) Value {
	const isNotNull = 1
	arg := s.children(t)
	// A row IS NOT NULL only if all its columns are, and legacy_uuid can be NULL.
	if arg.Row && t.is("argisrow") && t.number("nulltesttype") == isNotNull {
		return arg.converted("IS NOT NULL")
	}
	return arg.counted()
}

func (s *scope) subLink(t *Tree) Value {
	result := s.query(t.field("subselect"))
	rows := Value{Changes: result.Filter.And(result.Arrangement)}.counted()
	switch t.number("subLinkType") {
	case existsLink:
		return rows
	case scalarLink:
		return rows.or(nth(result.Columns, 1))
	case arrayLink:
		rows.Sorted = result.Arrangement.Sorted
		return rows.or(nth(result.Columns, 1).gathered())
	default:
		// The test, as of IN, has a parameter for each column of the subquery.
		outer := s.subLinkColumns
		s.subLinkColumns = result.Columns
		defer func() { s.subLinkColumns = outer }()
		return rows.or(s.expression(t.field("testexpr")))
	}
}
