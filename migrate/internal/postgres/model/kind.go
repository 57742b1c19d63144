package model

import (
	"regexp"
	"slices"
	"strings"
)

// Kind says how a column keeps its UUIDs, whatever domains its type is wrapped in.
type Kind int

// The kinds of column. The zero Kind is that of a column which cannot migrate.
const (
	UUIDKind Kind = iota + 1
	TextKind
	UUIDArrayKind
	TextArrayKind
)

var typeLength = regexp.MustCompile(`\(\d+\)`)

// KindOf returns the kind of a built-in type, given as PostgreSQL prints it.
func KindOf(typeName string) Kind {
	switch withoutLength := typeLength.ReplaceAllString(typeName, ""); withoutLength {
	case "uuid":
		return UUIDKind
	case "text", "character varying", "character", "bpchar":
		return TextKind
	case "uuid[]":
		return UUIDArrayKind
	case "text[]", "character varying[]", "character[]", "bpchar[]":
		return TextArrayKind
	default:
		return 0
	}
}

// Domains gives the built-in type beneath each domain that a migrating column uses.
type Domains map[string]string

// Add records that a type, which is a domain or an array of one, stands on a built-in type.
func (d Domains) Add(typeName, base string) {
	domain, isArray := strings.CutSuffix(typeName, "[]")
	if isArray {
		base = strings.TrimSuffix(base, "[]")
	}
	d[domain] = base
}

// Resolve returns the kind of a type, and whether it is one of the domains or an array of one.
func (d Domains) Resolve(typeName string) (kind Kind, isDomain bool) {
	domain := strings.TrimSuffix(typeName, "[]")
	base, isDomain := d[domain]
	if isDomain {
		typeName = base + strings.TrimPrefix(typeName, domain)
	}
	return KindOf(typeName), isDomain
}

// IsArray reports whether the column holds arrays of references.
func (c *Column) IsArray() bool { return c.Kind == UUIDArrayKind || c.Kind == TextArrayKind }

// HasArrays reports whether any migrating column holds arrays.
func (p *Plan) HasArrays() bool {
	return slices.ContainsFunc(p.Tables, func(t *Table) bool { return slices.ContainsFunc(t.Columns, (*Column).IsArray) })
}

// Element returns a column that is like one element of an array column. Any other column is its own element.
func (c *Column) Element() *Column {
	element := *c
	switch c.Kind {
	case UUIDArrayKind:
		element.Kind = UUIDKind
	case TextArrayKind:
		element.Kind = TextKind
	}
	return &element
}

// BigintType returns the type that the column has in the bigint shape.
func (c *Column) BigintType() string {
	if c.IsArray() {
		return "bigint[]"
	}
	return "bigint"
}
