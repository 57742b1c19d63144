package sqltext

import (
	"regexp"
	"slices"
)

// ColumnRef is a column as a definition names it. Alias is empty if it stands alone.
type ColumnRef struct{ Alias, Column string }

// cast is a cast to text or uuid of a column, as in (alias.column)::text, or of a COALESCE of columns.
// It spans the tokens first to last, and the type follows the parenthesis at closing.
type cast struct {
	columns              []ColumnRef
	toUUID               bool
	first, closing, last int
}

// casts returns the casts that have none but the given columns.
func casts(tokens []token, columns []string) []cast {
	isOther := func(ref ColumnRef) bool { return !slices.Contains(columns, ref.Column) }
	var found []cast
	for i, t := range tokens {
		if t != ")" || at(tokens, i+1) != "::" {
			continue
		}
		c := cast{closing: i}
		if c.readType(tokens) && c.readColumns(tokens) && !slices.ContainsFunc(c.columns, isOther) {
			found = append(found, c)
		}
	}
	return found
}

// readType reports whether the type is text or uuid, or an array of either.
func (c *cast) readType(tokens []token) bool {
	c.last = c.closing + 2
	name := at(tokens, c.last)
	// An array of domains lies beneath the column's own domain.
	isOfDomains := at(tokens, c.last+1) == "." && at(tokens, c.last+3) == "["
	if isOfDomains {
		c.last += 2
	}
	if at(tokens, c.last+1) == "[" && at(tokens, c.last+2) == "]" {
		c.last += 2
	}
	c.toUUID = name == "uuid" || isOfDomains
	return c.toUUID || name == "text" || name == "bpchar"
}

// readColumns goes back from the closing parenthesis, and reports whether it finds the opening one.
// Whatever is no part of a COALESCE counts as a column.
func (c *cast) readColumns(tokens []token) bool {
	depth := 0
	for c.first = c.closing; c.first >= 0; c.first-- {
		switch t := tokens[c.first]; {
		case t == ")":
			depth++
		case t == "(" && depth == 1:
			return len(c.columns) > 0
		case t == "(" && at(tokens, c.first-1) != "COALESCE":
			return false
		case t == "(":
			depth--
		case t == "COALESCE" || t == "," || t == " ":
		case at(tokens, c.first-1) == ".":
			c.first -= 2
			c.columns = append(c.columns, ColumnRef{at(tokens, c.first).name(), t.name()})
		default:
			c.columns = append(c.columns, ColumnRef{Column: t.name()})
		}
	}
	return false
}

// These match the text before and after an operand of a test for equality, or of one between arrays.
var (
	comparesNext = regexp.MustCompile(`( (=|<>|@>|<@|&&) |DISTINCT FROM |ANY \(|ALL \()$`)
	comparesLast = regexp.MustCompile(`^ (=|<>|@>|<@|&&|IS|IN) `)
)

// isImplicit reports whether PostgreSQL would print the cast although nobody wrote it: to text where
// a varchar is compared, and to uuid wherever a domain is more than output.
func (c *cast) isImplicit(tokens []token) bool {
	before := join(tokens[max(c.first-4, 0):c.first])
	after := join(tokens[c.last+1 : min(c.last+4, len(tokens))])
	return comparesNext.MatchString(before) || comparesLast.MatchString(after) || c.toUUID && after != " AS "
}

// Uncast removes the implicit casts of columns. Left on a bigint they would fail, defeat its index,
// or quietly compare it with a UUID.
func Uncast(sql string, columns []string, except ...ColumnRef) string {
	isExcepted := func(ref ColumnRef) bool { return slices.Contains(except, ref) }
	tokens := scan(sql)
	uncast := slices.Clone(tokens)
	for _, c := range casts(tokens, columns) {
		if c.isImplicit(tokens) && !slices.ContainsFunc(c.columns, isExcepted) {
			uncast[c.first] = ""
			clear(uncast[c.closing : c.last+1])
		}
	}
	return join(uncast)
}

// Casts reports whether sql casts one of the columns to text or uuid.
func Casts(sql string, columns []string) bool { return len(casts(scan(sql), columns)) > 0 }
