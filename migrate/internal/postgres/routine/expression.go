package routine

import (
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

// equalities see only whether keys are the same. The last three are for arrays.
var equalities = []string{"=", "<>", "!=", "is distinct from", "is not distinct from", "in", "not in", "@>", "<@", "&&"}

// expression splits a phrase at its loosest operator, and judges the parts.
func (s *scope) expression(p lex.Phrase) value {
	last := p.At(len(p) - 1)
	switch {
	case len(p) == 0:
	case isQuery(p):
		return s.query(p).scalar()
	case p.Has("and", "or"):
		for _, part := range p.Split("and", "or") {
			s.condition(part)
		}
	case p[0].Is("not"):
		s.condition(p.Skip("not"))
	case p.Has(equalities...):
		s.equality(p)
	case last.Is("is null", "isnull"):
		s.operands(p[:len(p)-1])
	case last.Is("is not null", "notnull"):
		// A row IS NOT NULL only if all its columns are, and legacy_uuid can be NULL.
		if v := s.operands(p[:len(p)-1]); v.whole != nil {
			s.doubt(v, "tests every column of "+v.String()+" for NULL")
		}
	default:
		return s.operands(p)
	}
	return value{}
}

// condition judges an expression whose value is used as it is, and so must be no key.
func (s *scope) condition(p lex.Phrase) { s.convert(s.expression(p), "") }

func (s *scope) equality(p lex.Phrase) {
	i := p.Index(equalities...)
	left, right := s.expression(p[:i]), p[i+1:]
	if list := right.At(0).Items; p[i].Is("in", "not in") && len(right) == 1 && !isQuery(list) {
		for _, item := range list.Split(",") {
			s.meet(left, s.expression(item), comparing)
		}
		return
	}
	s.meet(left, s.operands(right), comparing)
}

// operands returns the value of a lone operand. Of several, something is made that is not known to be harmless.
func (s *scope) operands(p lex.Phrase) value {
	v, rest := s.operand(p)
	if len(rest) == 0 {
		return v
	}
	means := "an expression"
	if rest[0].Kind == lex.Sign {
		means = "the operator " + rest[0].Text
	}
	for s.convert(v, means); len(rest) > 0; s.convert(v, means) {
		v, rest = s.operand(rest)
	}
	return value{}
}

// operand reads the first operand of a phrase, with its casts, subscripts and fields.
func (s *scope) operand(p lex.Phrase) (v value, rest lex.Phrase) {
	v, rest = s.primary(p)
	for {
		switch next := rest.At(0); {
		case next.Is("::"):
			v = s.cast(v, s.typeOf(rest[1:min(2, len(rest))]))
			rest = rest.From(2).Skip("varying")
			if rest.At(0).Kind == lex.Group {
				rest = rest[1:]
			}
		case next.Kind == lex.Group && next.Text == "[":
			s.condition(next.Items)
			rest = rest[1:]
		case next.Is(".") && rest.At(1).Is("*"):
			v, rest = v.named("*"), rest[2:]
		case next.Is("."):
			field := rest.At(1)
			v, rest = s.descend(v, field.Parts).named(field.Last()), rest.From(2)
		default:
			return v, rest
		}
	}
}

func (s *scope) primary(p lex.Phrase) (v value, rest lex.Phrase) {
	t, next := p.At(0), p.At(1)
	switch {
	case t.Is("null", "default"), t.Kind == lex.String && t.Text == "{}":
		v.kind = null
	case t.Kind == lex.String && strings.Trim(t.Text, "0123456789") != "", t.Kind == lex.String && t.Text == "":
		v = value{typeName: constantType, label: "a constant"}
	case t.Kind == lex.Group:
		v = s.list(t.Items)
	case t.Is("case"):
		arms, after, _ := p[1:].Cut("end")
		return s.caseOf(arms), after
	case t.Is(uuidType) && next.Kind == lex.String:
		return value{typeName: uuidType, label: "a constant"}, p[2:]
	case t.Kind == lex.Name && next.Kind == lex.Group && (next.Text == "(" || t.Is("array")):
		return s.call(t, next.Items), s.afterCall(p[2:])
	case t.Kind == lex.Name:
		v = s.name(t)
	}
	return v, p.From(1)
}

// list returns the value of what is in parentheses: an expression, a subquery, or a row of several.
func (s *scope) list(p lex.Phrase) value {
	if isQuery(p) || !p.Has(",") {
		return s.expression(p)
	}
	return s.outputs(p)
}

func (s *scope) caseOf(p lex.Phrase) value {
	arms, otherwise, _ := p.Cut("else")
	subject, arms, _ := arms.Cut("when")
	compared := s.expression(subject)
	result := value{kind: null}
	for _, arm := range arms.Split("when") {
		test, outcome, _ := arm.Cut("then")
		s.meet(compared, s.expression(test), comparing)
		result = s.meet(result, s.expression(outcome), mixing)
	}
	if len(otherwise) > 0 {
		result = s.meet(result, s.expression(otherwise), mixing)
	}
	return result
}
