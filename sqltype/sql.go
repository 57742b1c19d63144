package sqltype

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"strings"
)

// placeholder is the default that package entmixin gives a key, for its hook
// to replace. It has no type, or swag would publish it as the only valid ID.
const placeholder = math.MinInt64

var errPlaceholder = errors.New("sqltype: no ID was generated for this row: " +
	"call client.Use(entmixin.Hook(gen)) after opening the ent client, " +
	"and create the row with its own Create builder")

// Value returns the ID as an int64, zero included. It refuses only the
// placeholder that an ent key holds when its hook has not run.
func (id ID) Value() (driver.Value, error) {
	if id == placeholder {
		return nil, errPlaceholder
	}
	return int64(id), nil
}

// Scan reads an integer column, or a text or numeric one that holds decimal
// digits. NULL gives zero; use *ID or [NullID] to tell the two apart.
//
// A negative integer is read as it is, so that no stored row is out of reach.
func (id *ID) Scan(src any) error {
	switch v := src.(type) {
	case int64:
		*id = ID(v)
	case nil:
		*id = 0
	case []byte:
		return scanText(id, v)
	case string:
		return scanText(id, v)
	case ID:
		*id = v
	case int:
		*id = ID(v)
	case int32:
		*id = ID(v)
	case uint, uint32, uint64:
		return setDecimal(id, fmt.Sprint(v))
	case [uuidBytes]byte:
		return uuidColumnError(formatUUID(string(v[:])))
	case float32, float64:
		return floatError(v)
	default:
		return invalid(fmt.Sprint(v), fmt.Sprintf("its type is %T; want a bigint column", v))
	}
	return nil
}

func scanText[T string | []byte](id *ID, src T) error {
	if parsed, ok := parseDecimal(src); ok {
		*id = parsed
		return nil
	}
	text := string(src)
	if _, ok := hyphenateUUID(text); ok {
		return uuidColumnError(text)
	}
	// MySQL and SQLite schemas often keep a UUID as 16 raw bytes.
	if len(text) == uuidBytes && strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return uuidColumnError(formatUUID(text))
	}
	return textError(text)
}

// GormDataType makes GORM declare the column as a plain bigint, with no
// sequence behind it.
func (ID) GormDataType() string { return "bigint" }
