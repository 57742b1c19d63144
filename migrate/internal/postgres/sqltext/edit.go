package sqltext

import "slices"

// MoveRelations gives each schema-qualified name the schema that move returns, unless that is empty.
func MoveRelations(sql string, move func(schema, name string) string) string {
	tokens := scan(sql)
	for i, t := range tokens {
		if at(tokens, i+1) != "." || at(tokens, i-1) == "." {
			continue
		}
		if schema := move(t.name(), at(tokens, i+2).name()); schema != "" {
			tokens[i] = token(Ident(schema))
		}
	}
	return join(tokens)
}

// use is one mention of a column, spanning tokens first to last with its table's alias and any cast.
type use struct {
	first, last int
	// closing is the parenthesis that the cast follows.
	closing int
	cast    castKind
}

// castKind says what a column, or each of its elements, is cast to.
type castKind int

const (
	noCast castKind = iota
	toText
	toUUID
)

// castAt reads the type whose name begins at i, and returns its kind and the index of its last token.
func castAt(tokens []token, i int) (kind castKind, last int) {
	isArray := func(last int) bool { return at(tokens, last+1) == "[" && at(tokens, last+2) == "]" }
	switch name := at(tokens, i); {
	case at(tokens, i+1) == "." && isArray(i+2):
		// It is the array of domains that lies beneath the column's own domain.
		return toUUID, i + 4
	case name == "uuid":
		kind = toUUID
	case name == "text" || name == "bpchar":
		kind = toText
	}
	if isArray(i) {
		return kind, i + 2
	}
	return kind, i
}

func uses(tokens []token, columns []string) []use {
	var found []use
	for i, t := range tokens {
		if !slices.Contains(columns, t.name()) || at(tokens, i+1) == "." {
			continue
		}
		u := use{first: i, last: i}
		if at(tokens, i-1) == "." {
			u.first -= 2
		}
		isCast := at(tokens, u.first-1) == "(" && at(tokens, i+1) == ")" && at(tokens, i+2) == "::"
		if kind, last := castAt(tokens, i+3); isCast && kind != noCast {
			u = use{first: u.first - 1, last: last, closing: i + 1, cast: kind}
		}
		found = append(found, u)
	}
	return found
}

func (u use) nextTo(tokens []token, operators ...token) bool {
	return slices.Contains(operators, beside(tokens, u.first, -1)) || slices.Contains(operators, beside(tokens, u.last, 1))
}

// isCompared reports whether the use is one side of a test for equality, or of one between arrays.
func (u use) isCompared(tokens []token) bool {
	isSearched := at(tokens, u.first-1) == "(" && slices.Contains([]token{"ANY", "ALL"}, beside(tokens, u.first-1, -1))
	return isSearched || u.nextTo(tokens, "=", "<>", "IN", "IS", "FROM", "@>", "<@", "&&")
}

// Uncast removes the casts that PostgreSQL prints although nobody wrote them: to text where a varchar
// is compared, and to uuid wherever a domain is more than output. Left on a bigint they would fail,
// defeat its index, or quietly compare it with a UUID.
func Uncast(sql string, columns []string) string {
	tokens := scan(sql)
	for _, u := range uses(tokens, columns) {
		if u.cast != noCast && u.isCompared(tokens) || u.cast == toUUID && beside(tokens, u.last, 1) != "AS" {
			tokens[u.first] = ""
			clear(tokens[u.closing : u.last+1])
		}
	}
	return join(tokens)
}

// Casts reports whether sql casts one of the columns to text or uuid.
func Casts(sql string, columns []string) bool {
	return slices.ContainsFunc(uses(scan(sql), columns), func(u use) bool { return u.cast != noCast })
}

// Orders reports whether sql compares one of the columns by order, which IDs do not share with UUIDs.
func Orders(sql string, columns []string) bool {
	tokens := scan(sql)
	return slices.ContainsFunc(uses(tokens, columns), func(u use) bool { return u.nextTo(tokens, "<", ">", "<=", ">=") })
}
