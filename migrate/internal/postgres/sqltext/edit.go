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
	cast        bool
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
		if at(tokens, u.first-1) == "(" && at(tokens, i+1) == ")" && at(tokens, i+2) == "::" &&
			slices.Contains([]token{"text", "uuid", "bpchar"}, at(tokens, i+3)) {
			u = use{first: u.first - 1, last: i + 3, cast: true}
		}
		found = append(found, u)
	}
	return found
}

func (u use) nextTo(tokens []token, operators ...token) bool {
	return slices.Contains(operators, beside(tokens, u.first, -1)) || slices.Contains(operators, beside(tokens, u.last, 1))
}

// Uncast removes the casts from columns that are compared. PostgreSQL prints such casts for every
// varchar; left on a bigint they would defeat its index, or quietly compare it with a UUID.
func Uncast(sql string, columns []string) string {
	tokens := scan(sql)
	for _, u := range uses(tokens, columns) {
		if u.cast && u.nextTo(tokens, "=", "<>", "IN", "IS", "FROM") {
			tokens[u.first], tokens[u.last-2], tokens[u.last-1], tokens[u.last] = "", "", "", ""
		}
	}
	return join(tokens)
}

// Casts reports whether sql casts one of the columns to text or uuid.
func Casts(sql string, columns []string) bool {
	return slices.ContainsFunc(uses(scan(sql), columns), func(u use) bool { return u.cast })
}

// Orders reports whether sql compares one of the columns by order, which IDs do not share with UUIDs.
func Orders(sql string, columns []string) bool {
	tokens := scan(sql)
	return slices.ContainsFunc(uses(tokens, columns), func(u use) bool { return u.nextTo(tokens, "<", ">", "<=", ">=") })
}
