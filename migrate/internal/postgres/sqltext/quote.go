// Package sqltext quotes names and values, and edits SQL that PostgreSQL itself printed.
package sqltext

import (
	"strings"

	"github.com/snowkey-go/snowkey/internal/convention"
)

// MaxName is the most bytes that PostgreSQL keeps of a name.
const MaxName = convention.MaxName

// Ident quotes a name.
func Ident(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Idents quotes names and joins them with commas.
func Idents(names []string) string { return quoteEach(names, Ident) }

// Literals quotes values and joins them with commas.
func Literals(values []string) string { return quoteEach(values, Literal) }

func quoteEach(texts []string, quote func(string) string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return strings.Join(quoted, ", ")
}

// Literal quotes a value, whatever standard_conforming_strings says.
func Literal(value string) string {
	quoted := "'" + strings.ReplaceAll(value, "'", "''") + "'"
	if strings.Contains(value, `\`) {
		return "E" + strings.ReplaceAll(quoted, `\`, `\\`)
	}
	return quoted
}

// Dollar quotes a body of code with a tag that it does not contain.
func Dollar(body string) string {
	tag := "$snowkey"
	for strings.Contains(body, tag) {
		tag += "_"
	}
	return tag + "$" + body + tag + "$"
}

// Suffixed appends suffix to name, first cutting name so that the whole fits MaxName.
func Suffixed(name, suffix string) string { return convention.Suffixed(name, suffix) }

// Display returns a name as a person would type it: quoted only if it is not plain lower case.
func Display(name string) string {
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return Ident(name)
	}
	return name
}
