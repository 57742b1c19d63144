package keyuse

import "cmp"

// Changes says why a result would differ. Each field that is set names one cause, such as "format()".
type Changes struct {
	// Spelt means that a key is written out in full, in text or JSON: different keys still differ.
	Spelt string
	// Converted means that something else is made of a key.
	Converted string
	// ReadAsUUID means that a key's text is cast back to a UUID, which a number's cannot be.
	ReadAsUUID string
	// WholeRow means that something is made of a whole row, which gains columns.
	WholeRow string
	// Ordered means that the order of keys decides a value, or which rows there are.
	Ordered string
	// Sorted means that it decides only the order of the rows, or of an array's elements.
	Sorted string
}

// And returns the changes of both.
func (c Changes) And(other Changes) Changes {
	return Changes{
		Spelt:      cmp.Or(c.Spelt, other.Spelt),
		Converted:  cmp.Or(c.Converted, other.Converted),
		ReadAsUUID: cmp.Or(c.ReadAsUUID, other.ReadAsUUID),
		WholeRow:   cmp.Or(c.WholeRow, other.WholeRow),
		Ordered:    cmp.Or(c.Ordered, other.Ordered),
		Sorted:     cmp.Or(c.Sorted, other.Sorted),
	}
}

// Conversion names what makes text or anything else of a key, or is empty.
func (c Changes) Conversion() string { return cmp.Or(c.Converted, c.Spelt) }

// Value is what an expression has to do with keys.
type Value struct {
	// Key is set if it holds keys as they are: alone, in an array or in a record.
	Key bool
	// Row is set if it is a whole row of a table that gains columns.
	Row bool
	// Array is set if the keys are in an array, and Nested if that is an array of arrays.
	Array, Nested bool
	// Blank is set if they are from a column that has blank references.
	Blank bool
	Changes
}

// or returns a value that may be either.
func (v Value) or(other Value) Value {
	return Value{
		Key:     v.Key || other.Key,
		Row:     v.Row || other.Row,
		Array:   v.Array || other.Array,
		Nested:  v.Nested || other.Nested,
		Blank:   v.Blank || other.Blank,
		Changes: v.And(other.Changes),
	}
}

// gathered returns an array of such values.
func (v Value) gathered() Value {
	v.Nested = v.Array
	v.Array = v.Key
	return v
}

// element returns an element of such an array.
func (v Value) element() Value {
	v.Array, v.Nested = false, false
	return v
}

// counted returns the result of a use that sees only whether keys are there, or are the same.
func (v Value) counted() Value {
	v.Spelt, v.Sorted = "", ""
	return Value{Changes: v.Changes}
}

// compared returns the result of a test for equality. A key's text may be compared with any text.
func (v Value) compared() Value {
	v.Converted = v.Conversion()
	v.Ordered = cmp.Or(v.Ordered, v.Sorted)
	return v.counted()
}

// searched returns the result of a test for an array's elements, whose order does not matter.
func (v Value) searched() Value {
	v.Sorted = ""
	return v.compared()
}

// sifted returns the part of a value that a comparison or a subscript picks.
func (v Value) sifted() Value { return v.or(v.compared()) }

// ordered returns the value that is picked by comparing values for order.
func (v Value) ordered(cause string) Value {
	if v.Key || v.Row || v.Spelt != "" {
		v.Ordered = cmp.Or(v.Ordered, cause)
	}
	return v
}

// spelt returns the result of writing a value out in full.
func (v Value) spelt(cause string) Value {
	if v.Row {
		return v.converted(cause)
	}
	if v.Key {
		v.Spelt = cause
	}
	return Value{Changes: v.Changes}
}

// converted returns the result of a use that is not known to be harmless.
func (v Value) converted(cause string) Value {
	if v.Row {
		v.WholeRow = cmp.Or(v.WholeRow, cause)
	}
	if v.Key || v.Spelt != "" {
		v.Converted = cmp.Or(v.Converted, cause)
	}
	return v.compared()
}

// Relation is what a table, a view or a subquery has to do with keys.
type Relation struct {
	// Columns are in the order of their numbers.
	Columns []Value
	// HasTwins is set for a table that gains columns.
	HasTwins bool
	// Filter has the changes in the conditions that choose its rows.
	Filter Changes
	// Arrangement has those in how they are made, grouped and sorted.
	Arrangement Changes
}

// wholeRow returns the value of a whole row.
func (r Relation) wholeRow() Value {
	row := Value{Row: r.HasTwins}
	for _, column := range r.Columns {
		row = row.or(column)
	}
	row.Key = row.Key && !row.Row
	return row
}
