package sqltype

import (
	"database/sql/driver"
	"io"
)

// NullID is an [ID] that may be absent: NULL in SQL, null in JSON and GraphQL,
// and empty as text.
type NullID struct {
	// Without the tag, GORM's Pluck of a column "id" would fill this and leave Valid false.
	ID    ID   `gorm:"-"`
	Valid bool // Valid is true if ID is present.
}

// decode clears n if the input is null, and reads it otherwise. An error
// leaves n as it was.
func (n *NullID) decode(isNull bool, read func() error) error {
	if isNull {
		*n = NullID{}
		return nil
	}
	if err := read(); err != nil {
		return err
	}
	n.Valid = true
	return nil
}

// Scan reads NULL, or what [ID.Scan] does.
func (n *NullID) Scan(src any) error {
	return n.decode(src == nil, func() error { return n.ID.Scan(src) })
}

// Value returns nil, or what [ID.Value] does.
func (n NullID) Value() (driver.Value, error) {
	if !n.Valid {
		return nil, nil
	}
	return n.ID.Value()
}

// GormDataType makes GORM declare the column as a bigint.
func (n NullID) GormDataType() string { return n.ID.GormDataType() }

// MarshalJSON returns null, or what [ID.MarshalJSON] does.
func (n NullID) MarshalJSON() ([]byte, error) {
	if !n.Valid {
		return []byte(jsonNull), nil
	}
	return n.ID.MarshalJSON()
}

// UnmarshalJSON reads null, which clears n, or what [ID.UnmarshalJSON] does.
func (n *NullID) UnmarshalJSON(data []byte) error {
	return n.decode(string(data) == jsonNull, func() error { return n.ID.UnmarshalJSON(data) })
}

// MarshalText returns empty text, or the ID in decimal.
func (n NullID) MarshalText() ([]byte, error) {
	if !n.Valid {
		return []byte{}, nil
	}
	return n.ID.MarshalText()
}

// UnmarshalText reads empty text, which clears n, or what [Parse] does.
func (n *NullID) UnmarshalText(text []byte) error {
	return n.decode(len(text) == 0, func() error { return n.ID.UnmarshalText(text) })
}

// UnmarshalParam reads what [NullID.UnmarshalText] does, for Gin and Echo.
func (n *NullID) UnmarshalParam(param string) error { return n.UnmarshalText([]byte(param)) }

// MarshalGQL writes what [NullID.MarshalJSON] returns, for gqlgen.
func (n NullID) MarshalGQL(w io.Writer) { writeGQL(w, n) }

// UnmarshalGQL reads null, which clears n, or what [ID.UnmarshalGQL] does.
func (n *NullID) UnmarshalGQL(v any) error {
	return n.decode(v == nil, func() error { return n.ID.UnmarshalGQL(v) })
}
