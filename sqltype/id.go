// Package sqltype holds the Snowflake ID type: an int64 in Go, a bigint in
// SQL, and a decimal string in JSON, where JavaScript would round a number.
//
// [ID] takes the place of a UUID type in models and handlers. *ID and [NullID]
// serve nullable columns, [Array] serves "= ANY($1)", and [Key] serves URLs
// that may still hold a UUID. The package imports only the standard library.
package sqltype

import (
	"math"
	"strconv"
)

// ID is a 64-bit Snowflake ID. Generated IDs are positive; zero means that
// none has been assigned.
type ID int64

// maxDigits is one more than the largest ID needs, because MySQL pads a
// ZEROFILL bigint to 20.
const maxDigits = 20

// Parse reads an ID from decimal digits, with no sign, space or separator.
// Its errors match [ErrInvalid], and [ErrUUID] too if s is a UUID.
func Parse(s string) (ID, error) {
	if id, ok := parseDecimal(s); ok {
		return id, nil
	}
	return 0, textError(s)
}

func parseDecimal[T string | []byte](s T) (ID, bool) {
	if len(s) == maxDigits && s[0] == '0' {
		s = s[1:]
	}
	if len(s) == 0 || len(s) >= maxDigits {
		return 0, false
	}
	var n uint64 // 19 digits cannot overflow it
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	if n > math.MaxInt64 {
		return 0, false
	}
	return ID(n), true
}

// setDecimal stores the ID that s spells, and changes nothing on an error.
func setDecimal[T string | []byte](id *ID, s T) error {
	parsed, ok := parseDecimal(s)
	if !ok {
		return textError(string(s))
	}
	*id = parsed
	return nil
}

// Int64 returns the ID as a plain integer.
func (id ID) Int64() int64 { return int64(id) }

// String returns the ID in decimal.
func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// AppendText appends the decimal form to b. It never fails.
func (id ID) AppendText(b []byte) ([]byte, error) {
	return strconv.AppendInt(b, int64(id), 10), nil
}

// MarshalText returns the decimal form.
func (id ID) MarshalText() ([]byte, error) {
	return id.AppendText(make([]byte, 0, maxDigits))
}

// UnmarshalText reads what [Parse] does.
func (id *ID) UnmarshalText(text []byte) error { return setDecimal(id, text) }

// UnmarshalParam reads what [Parse] does. Gin and Echo call it to bind path,
// query and form parameters.
func (id *ID) UnmarshalParam(param string) error { return setDecimal(id, param) }
