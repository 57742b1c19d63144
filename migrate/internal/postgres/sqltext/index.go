package sqltext

import (
	"slices"
	"strings"
)

// The functions here take the part of an index's definition that follows USING.

// RenameInIndex gives each column the name that renames holds for it, if any.
func RenameInIndex(def string, renames map[string]string) string {
	tokens := scan(def)
	for i, t := range tokens {
		if name, renamed := renames[t.name()]; renamed && isColumn(tokens, i) {
			tokens[i] = token(Ident(name))
		}
	}
	return join(tokens)
}

// isColumn tells a column from an access method, a function, a schema or a type of the same name.
func isColumn(tokens []token, i int) bool {
	return i > 1 && at(tokens, i+1) != "(" && at(tokens, i+1) != "." && at(tokens, i-1) != "." && at(tokens, i-1) != "::"
}

// IndexesPlainly reports whether an index only holds the columns as they are, or tests them for NULL.
func IndexesPlainly(def string, columns []string) bool {
	tokens := scan(def)
	depth, inPredicate := 0, false
	for i, t := range tokens {
		switch {
		case t == "(":
			depth++
		case t == ")":
			depth--
		case t == "WHERE":
			inPredicate = true
		case slices.Contains(columns, t.name()) && isColumn(tokens, i):
			rest := join(tokens[i+1:])
			isTested := strings.HasPrefix(rest, " IS NULL") || strings.HasPrefix(rest, " IS NOT NULL")
			if !isTested && (depth > 1 || inPredicate) {
				return false
			}
		}
	}
	return true
}

// AsConstraint returns the definition of the PRIMARY KEY or UNIQUE constraint that has such an index.
func AsConstraint(def string, primary bool) string {
	columns := strings.TrimPrefix(def, " btree")
	if primary {
		return "PRIMARY KEY" + columns
	}
	if before, after, found := Cut(columns, "NULLS"); found {
		return "UNIQUE NULLS NOT DISTINCT" + before + strings.TrimPrefix(after, " NOT DISTINCT")
	}
	return "UNIQUE" + columns
}
