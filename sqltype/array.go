package sqltype

import (
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Array passes IDs to PostgreSQL as one bigint[] parameter, and reads such an
// array back. Unlike a plain []ID it works with lib/pq, with GORM, and in
// every query mode of pgx:
//
//	db.QueryContext(ctx, "SELECT name FROM users WHERE id = ANY($1)", sqltype.Array(ids))
type Array []ID

// Value returns PostgreSQL's text form of the array. A nil Array is an empty
// one, not NULL, so that "<> ALL($1)" matches every row.
func (a Array) Value() (driver.Value, error) {
	b := make([]byte, 1, 2+len(a)*maxDigits)
	b[0] = '{'
	for i, id := range a {
		if id == placeholder {
			return nil, errPlaceholder
		}
		if i > 0 {
			b = append(b, ',')
		}
		b = strconv.AppendInt(b, int64(id), 10)
	}
	return string(append(b, '}')), nil
}

// Scan reads a one-dimensional array with no NULL in it. A NULL array gives nil.
func (a *Array) Scan(src any) error {
	switch v := src.(type) {
	case nil:
		*a = nil
		return nil
	case []byte:
		if len(v) > 0 && v[0] == 0 {
			return a.scanBinary(v)
		}
		return a.scanLiteral(string(v))
	case string:
		return a.scanLiteral(v)
	}
	return invalid(fmt.Sprint(src), fmt.Sprintf("its type is %T; want a bigint[] column", src))
}

func (a *Array) scanLiteral(literal string) error {
	list, opened := strings.CutPrefix(literal, "{")
	list, closed := strings.CutSuffix(list, "}")
	if !opened || !closed || strings.Contains(list, "{") {
		return invalid(literal, "want a one-dimensional array, such as {1,2}")
	}
	if list == "" {
		*a = Array{}
		return nil
	}
	// The whole list is checked first, so that only a good one is given memory.
	count := 0
	for element := range strings.SplitSeq(list, ",") {
		if err := checkElement(literal, element); err != nil {
			return err
		}
		count++
	}
	ids := make(Array, 0, count)
	for element := range strings.SplitSeq(list, ",") {
		n, _ := strconv.ParseInt(element, 10, 64) // checked above
		ids = append(ids, ID(n))
	}
	*a = ids
	return nil
}

func checkElement(literal, element string) error {
	if element == "NULL" {
		return invalid(literal, "it holds a NULL; drop those with array_remove(..., NULL)")
	}
	if len(element) > maxQuoted { // strconv's error would copy all of it
		return invalid(element, "it is too long; want a bigint[] column")
	}
	if _, err := strconv.ParseInt(element, 10, 64); err != nil {
		return scanText(new(ID), element)
	}
	return nil
}

// scanBinary reads PostgreSQL's binary form, which pgx's own interface hands
// over: the number of dimensions, a flag for NULLs and the element type; for
// each dimension a length and a lower bound; then each element behind its size.
func (a *Array) scanBinary(data []byte) error {
	const (
		empty       = "\x00\x00\x00\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x14"
		flat        = "\x00\x00\x00\x01" + "\x00\x00\x00\x00" + "\x00\x00\x00\x14"
		headerSize  = len(flat) + 8
		elementSize = 4 + 8
	)
	if string(data) == empty {
		*a = Array{}
		return nil
	}
	if len(data) < headerSize || string(data[:len(flat)]) != flat || (len(data)-headerSize)%elementSize != 0 {
		return invalid(string(data), "want a one-dimensional bigint[] with no NULL in it")
	}
	for element := range slices.Chunk(data[headerSize:], elementSize) {
		if binary.BigEndian.Uint32(element) != 8 {
			return invalid(string(data), "want a bigint[] whose elements have 8 bytes each")
		}
	}
	ids := make(Array, 0, len(data)/elementSize)
	for element := range slices.Chunk(data[headerSize:], elementSize) {
		ids = append(ids, ID(binary.BigEndian.Uint64(element[4:])))
	}
	*a = ids
	return nil
}

// GormDataType makes GORM declare the column as PostgreSQL's bigint[].
func (Array) GormDataType() string { return "bigint[]" }
