package routine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
)

type kind int

const (
	// plain is a value that the migration leaves as it is.
	plain kind = iota
	// null fits any type.
	null
	// key is a key, or an array of keys.
	key
	// maybeKey could not be traced.
	maybeKey
	row
)

// The types that matter of plain values.
const (
	uuidType     = "uuid"
	textType     = "text"
	constantType = "constant"
	recordType   = "record"
)

// value is what an expression has to do with keys.
type value struct {
	kind     kind
	typeName string
	// name is the one that it has as a column, and label the one that it has in a finding.
	name, label string
	// at is its offset in the body.
	at      int
	primary bool
	// column is set for a table's column that stays.
	column catalog.ColumnName

	// fields are those of a row. If they include every column of a relation with keys, that is whole.
	fields []value
	whole  *Relation
}

func rowOf(r *Relation) value {
	v := value{kind: row, label: "a row of " + r.String()}
	for _, c := range r.Columns {
		field := value{name: c.Name, label: r.Dot(c.Name), typeName: simplify(lex.Fold(c.Type)), primary: c.Primary}
		if c.Key {
			field.kind, v.whole = key, r
		} else if !r.IsView {
			field.column = catalog.ColumnName{Table: r.Name, Column: c.Name}
		}
		v.fields = append(v.fields, field)
	}
	return v
}

// simplify returns one of the types that matter for a type's name, or else the empty string.
func simplify(typeName string) string {
	if end := strings.IndexAny(typeName, " (["); end >= 0 {
		typeName = typeName[:end]
	}
	switch typeName {
	case uuidType, recordType:
		return typeName
	case "text", "varchar", "character", "char", "bpchar":
		return textType
	default:
		return ""
	}
}

func (v value) named(name string) value {
	v.name = name
	return v
}

func (v value) labelled(label string) value {
	v.label = label
	return v
}

func (v value) String() string {
	if v.column.Column != "" {
		return v.column.Table.Dot(v.column.Column)
	}
	return cmp.Or(v.label, "another value")
}

func (v value) asKey() string {
	if v.kind == maybeKey {
		return v.String() + ", which may hold a key,"
	}
	return "the key " + v.String()
}

func (v value) holdsKeys() bool {
	return v.kind == key || v.kind == maybeKey || slices.ContainsFunc(v.fields, value.holdsKeys)
}

func (v value) field(name string) (value, bool) {
	i := slices.IndexFunc(v.fields, func(field value) bool { return field.name == name })
	if i < 0 {
		return value{}, false
	}
	return v.fields[i], true
}

// scalar returns the only column of a query's row, or else the row.
func (v value) scalar() value {
	if len(v.fields) == 1 && v.whole == nil {
		return v.fields[0]
	}
	return v
}

// renamed returns a row whose first fields have the listed names.
func (v value) renamed(names lex.Phrase) value {
	v.fields = slices.Clone(v.fields)
	for i, name := range names.Split(",") {
		if i < len(v.fields) {
			v.fields[i].name = name.At(0).Last()
		}
	}
	return v
}

// either returns what a variable holds that has been given both values, perhaps in different branches.
func either(a, b value) value {
	switch {
	case !a.holdsKeys() && !b.holdsKeys() && a.kind != row:
		return b
	case a.kind == row && b.kind == row:
		b.fields = slices.Clone(b.fields)
		b.whole = cmp.Or(b.whole, a.whole)
		for _, earlier := range a.fields {
			i := slices.IndexFunc(b.fields, func(field value) bool { return field.name == earlier.name })
			if i < 0 {
				b.fields = append(b.fields, earlier)
			} else {
				b.fields[i] = either(earlier, b.fields[i])
			}
		}
		return b
	case a.kind == b.kind || !a.holdsKeys() && !b.holdsKeys():
		return b
	default:
		return value{kind: maybeKey, name: b.name}
	}
}
