package sqltype

import (
	"database/sql/driver"
	"io"
	"strings"
)

// Key names a row by its [ID] or by the UUID that it had before a migration,
// so that one handler serves new and old URLs. The zero Key is neither, and
// names no row.
type Key struct {
	id   ID
	isID bool
	uuid string
}

// ParseKey reads an ID in decimal, or a UUID in either letter case: hyphenated,
// bare, in braces or as a URN. Its errors match [ErrInvalid].
func ParseKey(s string) (Key, error) {
	if id, ok := parseDecimal(s); ok {
		return Key{id: id, isID: true}, nil
	}
	uuid, ok := hyphenateUUID(s)
	if !ok {
		reason := "it is neither decimal digits nor a UUID"
		if s == "" || isNumber(s) {
			reason = whyNotDecimal(s)
		}
		return Key{}, invalid(s, reason)
	}
	if uuid == strings.ToUpper(uuid) {
		uuid = strings.ToLower(uuid)
	}
	return Key{uuid: uuid}, nil
}

// ID returns the key's ID, and whether it is one.
func (k Key) ID() (ID, bool) { return k.id, k.isID }

// UUID returns the key's UUID, hyphenated and in lower case, and whether it
// is one.
func (k Key) UUID() (string, bool) { return strings.ToLower(k.uuid), k.uuid != "" }

// String returns the ID in decimal, the hyphenated UUID, or "" for the zero
// Key. A UUID comes in lower case, unless it was written in mixed case: that
// spelling is kept, because nothing else would match it in a text column.
func (k Key) String() string {
	if k.isID {
		return k.id.String()
	}
	return k.uuid
}

// MarshalText returns what [Key.String] does.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what [ParseKey] does.
func (k *Key) UnmarshalText(text []byte) error { return k.UnmarshalParam(string(text)) }

// UnmarshalParam reads what [ParseKey] does, for Gin and Echo.
func (k *Key) UnmarshalParam(param string) error {
	parsed, err := ParseKey(param)
	if err == nil {
		*k = parsed
	}
	return err
}

// MarshalJSON returns the key as a JSON string, or null for the zero Key.
func (k Key) MarshalJSON() ([]byte, error) {
	if k == (Key{}) {
		return []byte(jsonNull), nil
	}
	return []byte(`"` + k.String() + `"`), nil
}

// UnmarshalJSON reads a string or a bare integer. JSON's null leaves the key
// as it is.
func (k *Key) UnmarshalJSON(data []byte) error {
	if string(data) == jsonNull {
		return nil
	}
	return k.UnmarshalParam(jsonText(data))
}

// MarshalGQL writes what [Key.MarshalJSON] returns, for gqlgen.
func (k Key) MarshalGQL(w io.Writer) { writeGQL(w, k) }

// UnmarshalGQL reads a GraphQL string or integer, for gqlgen.
func (k *Key) UnmarshalGQL(v any) error {
	text, err := gqlText(v)
	if err != nil {
		return err
	}
	return k.UnmarshalParam(text)
}

// Value returns the key's ID, and refuses any other key: a UUID is looked up
// in another column. Without this method GORM would take db.First(&row, key)
// for a struct with no conditions, and return the first row of the table.
func (k Key) Value() (driver.Value, error) {
	if !k.isID {
		return nil, invalid(k.uuid, "this Key holds no ID; find its row with gormplugin.ByKey, "+
			"or compare Key.UUID with the legacy_uuid column")
	}
	return k.id.Value()
}
