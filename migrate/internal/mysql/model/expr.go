package model

import (
	"fmt"
	"strings"
)

// In this file, value is an SQL expression in a column's own type. Bytes is one for a UUID as the
// map holds it: 16 bytes in the standard order.

// In returns the column as a part of a row, such as NEW or a table's alias.
func (c *Column) In(row string) string { return row + "." + Ident(c.Name) }

// Same returns the test that the column has exactly the same value in two rows.
func (c *Column) Same(row, otherRow string) string {
	a, b := c.In(row), c.In(otherRow)
	switch c.Class {
	case Number, DateTime:
		return a + " <=> " + b
	case Timestamp:
		// Where the clocks go back, two instants have one local time.
		return fmt.Sprintf("UNIX_TIMESTAMP(%s) <=> UNIX_TIMESTAMP(%s)", a, b)
	default:
		// A collation may ignore case, accents and trailing spaces.
		return fmt.Sprintf("CAST(%s AS binary) <=> CAST(%s AS binary)", a, b)
	}
}

// ascii returns a value as text whose bytes are its letters, whatever the column's character set.
func ascii(value string) string { return "CAST(" + value + " AS char CHARACTER SET ascii)" }

// TextOfBytes returns a UUID's text, in lower case.
func TextOfBytes(bytes string) string {
	hex := "LOWER(HEX(" + bytes + "))"
	return "INSERT(INSERT(INSERT(INSERT(" + hex + ", 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-')"
}

// Bytes returns the bytes of a value.
func (u *UUIDs) Bytes(value string) string {
	switch u.Form {
	case Standard:
		return value
	case Swapped:
		return fmt.Sprintf("CONCAT(SUBSTR(%[1]s, 5, 4), SUBSTR(%[1]s, 3, 2), SUBSTR(%[1]s, 1, 2), SUBSTR(%[1]s, 9))", value)
	default:
		return "UNHEX(REPLACE(" + ascii(value) + ", '-', ''))"
	}
}

// Value returns the value that stands for some bytes. The spelling is the map's, and may be NULL.
func (u *UUIDs) Value(bytes, spelling string) string {
	switch u.Form {
	case Standard:
		return bytes
	case Swapped:
		return fmt.Sprintf("CONCAT(SUBSTR(%[1]s, 7, 2), SUBSTR(%[1]s, 5, 2), SUBSTR(%[1]s, 1, 4), SUBSTR(%[1]s, 9))", bytes)
	default:
	}
	text := TextOfBytes(bytes)
	if u.Capitals {
		text = "UPPER(" + text + ")"
	}
	if u.Form == Native || u.CaseSensitive {
		return text
	}
	return "COALESCE(" + spelling + ", " + text + ")"
}

// Text returns a value as legacy_uuid holds it.
func (u *UUIDs) Text(value string) string {
	if u.Form == Text || u.Form == Native {
		return ascii(value)
	}
	return TextOfBytes(u.Bytes(value))
}

// Spelling returns what the map keeps of a value's text: NULL, unless it is a key with capitals.
func (u *UUIDs) Spelling(value string) string {
	if u.Form != Text || !u.Owns {
		return "NULL"
	}
	return fmt.Sprintf("IF(%s, %s, NULL)", HasCapitals(value), ascii(value))
}

// HasCapitals returns the test for text with a letter in upper case.
func HasCapitals(value string) string {
	return fmt.Sprintf("CAST(%[1]s AS binary) <> CAST(LOWER(%[1]s) AS binary)", ascii(value))
}

// HasSmallLetters returns the test for text with a letter in lower case.
func HasSmallLetters(value string) string {
	return fmt.Sprintf("CAST(%[1]s AS binary) <> CAST(UPPER(%[1]s) AS binary)", ascii(value))
}

// HasOtherCase returns the test for text that is not in the column's letter case.
func (u *UUIDs) HasOtherCase(value string) string {
	if u.Capitals {
		return HasSmallLetters(value)
	}
	return HasCapitals(value)
}

// IsUUID returns the test for a well-formed value. UNHEX alone would take 'abcd' for a key.
func (u *UUIDs) IsUUID(value string) string {
	switch u.Form {
	case Text:
		return fmt.Sprintf("(CHAR_LENGTH(%[1]s) = 36 AND %[2]s LIKE '________-____-____-____-____________' "+
			"AND REPLACE(%[2]s, '-', '') REGEXP '^[0-9a-fA-F]{32}$')", value, ascii(value))
	case Native:
		return "TRUE"
	default:
		return "(LENGTH(" + value + ") = 16)"
	}
}

const nilText = "'00000000-0000-0000-0000-000000000000'"

// BlankValue returns a blank as the column stores it.
func (u *UUIDs) BlankValue(blank Blank) string {
	switch {
	case blank == Empty:
		return "''"
	case u.Form == Text || u.Form == Native:
		return nilText
	default:
		return "X'" + strings.Repeat("00", 16) + "'"
	}
}

// IsBlank returns the test for a value that becomes 0.
func (u *UUIDs) IsBlank(value string) string {
	if len(u.Blanks) == 0 {
		return "FALSE"
	}
	return value + " IN (" + Join(u.Blanks, ", ", u.BlankValue) + ")"
}

// Micros returns a row's creation time in Unix microseconds, or NULL if it is not known.
func (t *Table) Micros(row string) string {
	var sources []string
	if c := t.Column(t.TimeColumn); c != nil {
		sources = append(sources, c.Micros(row))
	}
	if key := t.Key(); key != nil {
		sources = append(sources, microsInUUID(key.UUIDs.Bytes(key.In(row))))
	}
	if len(sources) == 0 {
		return "NULL"
	}
	return "COALESCE(" + strings.Join(sources, ", ") + ")"
}

// Micros returns a column's time in Unix microseconds. A time with no zone is read as UTC, and a
// number as seconds, milliseconds, microseconds or nanoseconds, depending on its size.
func (c *Column) Micros(row string) string {
	value := c.In(row)
	switch c.Class {
	case Timestamp:
		return "CAST(NULLIF(UNIX_TIMESTAMP(" + value + "), 0) * 1000000 AS signed)"
	case DateTime:
		return fmt.Sprintf("IF(DAYOFMONTH(%[1]s) > 0, TIMESTAMPDIFF(MICROSECOND, '1970-01-01', %[1]s), NULL)", value)
	default:
		return fmt.Sprintf("CAST(CASE WHEN %[1]s <= 0 THEN NULL WHEN %[1]s < 1e11 THEN %[1]s * 1000000 "+
			"WHEN %[1]s < 1e14 THEN %[1]s * 1000 WHEN %[1]s < 1e17 THEN %[1]s "+
			"WHEN %[1]s < 1e19 THEN %[1]s DIV 1000 END AS signed)", value)
	}
}

// microsInUUID returns the time in a UUID of version 7, or of version 1, which MySQL's UUID() makes.
func microsInUUID(bytes string) string {
	const ticksBefore1970 = "122192928000000000" // Version 1 counts tenths of a microsecond from 1582.
	return fmt.Sprintf("CASE SUBSTR(HEX(%[1]s), 13, 1) "+
		"WHEN '7' THEN CAST(CONV(LEFT(HEX(%[1]s), 12), 16, 10) AS signed) * 1000 "+
		"WHEN '1' THEN (CAST(CONV(CONCAT(SUBSTR(HEX(%[1]s), 14, 3), SUBSTR(HEX(%[1]s), 9, 4), LEFT(HEX(%[1]s), 8)), "+
		"16, 10) AS signed) - %[2]s) DIV 10 END", bytes, ticksBefore1970)
}

// Plain describes text such as that of legacy_uuid.
var Plain = &UUIDs{Form: Text}

// Comparable gives a value the column's own collation, so that the column's index can find it.
func (u *UUIDs) Comparable(value string) string {
	if u.Collation == "" {
		return value
	}
	charset, _, _ := strings.Cut(u.Collation, "_")
	return fmt.Sprintf("CONVERT(%s USING %s) COLLATE %s", ascii(value), charset, u.Collation)
}

// HasOrphans returns the test that a table has rows whose parents under the key do not exist.
func (key ForeignKey) HasOrphans(table string) string {
	var filled, same []string
	for i, name := range key.Columns {
		filled = append(filled, "o."+Ident(name)+" IS NOT NULL")
		same = append(same, "p."+Ident(key.ParentColumns[i])+" = o."+Ident(name))
	}
	parent := Ident(key.Parent)
	if key.ParentDatabase != "" {
		parent = Ident(key.ParentDatabase, key.Parent)
	}
	return fmt.Sprintf("EXISTS (SELECT 1 FROM %s o LEFT JOIN %s p ON %s WHERE %s AND p.%s IS NULL)",
		Ident(table), parent, strings.Join(same, " AND "), strings.Join(filled, " AND "), Ident(key.ParentColumns[0]))
}
