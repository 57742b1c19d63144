package opaque

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"io"
)

// NullID is an [ID] that may be absent: NULL in SQL, null in JSON and GraphQL,
// and empty as text or bytes.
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
	err := read()
	n.Valid = n.Valid || err == nil
	return err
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

// MarshalJSON returns null, or the UUID as a string.
func (n NullID) MarshalJSON() ([]byte, error) {
	if !n.Valid {
		return []byte(jsonNull), nil
	}
	return json.Marshal(n.ID)
}

// UnmarshalJSON reads null, which clears n, or what [ID.UnmarshalJSON] does.
func (n *NullID) UnmarshalJSON(data []byte) error {
	return n.decode(string(data) == jsonNull, func() error { return n.ID.UnmarshalJSON(data) })
}

// MarshalText returns empty text, or the UUID.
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

// MarshalBinary returns no bytes, or the UUID's 16.
func (n NullID) MarshalBinary() ([]byte, error) {
	if !n.Valid {
		return []byte{}, nil
	}
	return n.ID.MarshalBinary()
}

// UnmarshalBinary reads what [NullID.MarshalBinary] returns.
func (n *NullID) UnmarshalBinary(data []byte) error {
	return n.decode(len(data) == 0, func() error { return n.ID.UnmarshalBinary(data) })
}

// MarshalGQLContext writes null, or what [ID.MarshalGQLContext] does.
func (n NullID) MarshalGQLContext(ctx context.Context, w io.Writer) error {
	if !n.Valid {
		_, err := io.WriteString(w, jsonNull)
		return err
	}
	return n.ID.MarshalGQLContext(ctx, w)
}

// UnmarshalGQLContext reads null, which clears n, or what [ID.UnmarshalGQL] does.
func (n *NullID) UnmarshalGQLContext(_ context.Context, v any) error {
	return n.decode(v == nil, func() error { return n.ID.UnmarshalGQL(v) })
}
