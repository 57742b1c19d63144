package sqltext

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

// Aliases returns the names by which a printed query may call a table.
func Aliases(sql, schema, table string) []string {
	var aliases []string
	tokens := scan(sql)
	for i, t := range tokens {
		if t.name() == schema && at(tokens, i+1) == "." && at(tokens, i+2).name() == table {
			aliases = append(aliases, table, beside(tokens, i+2, 1).name())
		}
	}
	return aliases
}
