package model

import "strings"

// Ident quotes a name. Several names are joined by dots.
func Ident(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return strings.Join(quoted, ".")
}

// Idents quotes a list of names.
func Idents(names []string) string {
	return Join(names, ", ", func(n string) string { return Ident(n) })
}

var escape = strings.NewReplacer(`\`, `\\`, `'`, `''`)

// Literal quotes text, for a session whose sql_mode lacks NO_BACKSLASH_ESCAPES.
func Literal(text string) string { return "'" + escape.Replace(text) + "'" }

// Join writes each item, with a separator between them.
func Join[T any](items []T, separator string, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, separator)
}
