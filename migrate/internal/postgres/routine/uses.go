package routine

import (
	"cmp"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
)

// This file judges each use of a value.

// meeting is a way in which two values must be of one type. It is the format of a finding.
type meeting string

const (
	comparing meeting = "compares %s with %s"
	storing   meeting = "puts %s into %s"
	mixing    meeting = "mixes %s with %s"
)

func (r *reader) store(v, into value) { r.meet(v, into, storing) }

// storeRow stores a query's row in a row, or its only column in anything else.
func (r *reader) storeRow(output, into value) {
	if only := output.scalar(); into.kind != row || only.kind == row {
		output = only
	}
	r.store(output, into)
}

// meet judges two values that must be of one type, and returns a value that may be either.
func (r *reader) meet(a, b value, how meeting) value {
	switch {
	case a.kind == null:
		return b.named(a.name)
	case b.kind == null, a.kind == key && b.kind == key:
		return a
	case !a.holdsKeys() && !b.holdsKeys():
		if a.typeName == constantType {
			return b.named(a.name)
		}
		return a
	case a.kind == row && b.kind == row:
		return r.meetRows(a, b, how)
	case a.kind == row || b.kind == row:
		r.convert(a, "")
		r.convert(b, "")
	default:
		r.mismatch(a, b, how)
	}
	return value{name: a.name}
}

func (r *reader) meetRows(a, b value, how meeting) value {
	if a.whole != b.whole || len(a.fields) != len(b.fields) {
		r.byPosition(a)
		r.byPosition(b)
	}
	met := a
	met.fields = nil
	for i := range max(len(a.fields), len(b.fields)) {
		met.fields = append(met.fields, r.meet(nth(a.fields, i), nth(b.fields, i), how))
	}
	return met
}

func nth(values []value, i int) value {
	if i < 0 || i >= len(values) {
		return value{}
	}
	return values[i]
}

// byPosition judges a row whose fields are matched with others by their order.
func (r *reader) byPosition(v value) {
	if v.whole != nil && !v.whole.IsView {
		r.find(PassesRow, v, "relies on the columns of "+v.whole.String()+" by position", catalog.ColumnName{})
	}
}

// mismatch judges a key that meets something else.
func (r *reader) mismatch(a, b value, how meeting) {
	does := fmt.Sprintf(string(how), a, b)
	theKey, other := a, b
	if !a.holdsKeys() {
		theKey, other = b, a
	}
	switch {
	case theKey.kind != key || other.kind != plain:
		r.doubt(theKey, does)
	case other.typeName == constantType:
		r.find(Fails, theKey, does+", which is no ID", catalog.ColumnName{})
	case other.typeName == uuidType, other.typeName == textType && how != storing:
		r.find(Fails, theKey, fmt.Sprintf("%s, but %s stays of the type %s", does, other, other.typeName), other.column)
	default:
		r.find(Unclear, theKey, does, other.column)
	}
}

// convert judges a value of which something else is made. The means may be named, as in "format()".
func (r *reader) convert(v value, means string) {
	switch {
	case v.whole != nil:
		does := "passes on " + cmp.Or(v.label, "a row of "+v.whole.String()) + " whole"
		if means != "" {
			does += ", through " + means
		}
		r.find(PassesRow, v, does, catalog.ColumnName{})
	case v.kind == row:
		for _, field := range v.fields {
			r.convert(field, means)
		}
	case v.holdsKeys():
		r.doubt(v, "hands "+v.asKey()+" to "+cmp.Or(means, "an expression"))
	}
}

// order judges a value that is sorted by.
func (r *reader) order(v value) {
	if v.holdsKeys() {
		r.doubt(v, "sorts by "+v.String()+", and the IDs will not be in the order of the UUIDs")
	}
}

// cast judges a value that is given a type.
func (r *reader) cast(v, to value) value {
	switch {
	case v.kind == null && to.kind == plain && to.typeName == "":
		return v
	case v.kind == key && to.typeName == uuidType:
		r.find(Fails, v, "casts the key "+v.String()+" to uuid", catalog.ColumnName{})
	case to.whole != nil:
		r.meet(v, to, storing)
	default:
		r.convert(v, "a cast")
	}
	to.name, to.label, to.at = v.name, v.label, v.at
	return to
}
