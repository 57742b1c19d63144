package opaque

import (
	"database/sql/driver"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Value returns the number, as [sqltype.ID.Value] does. It needs no key.
func (id ID) Value() (driver.Value, error) { return id.Number().Value() }

// Scan reads the number from a column, as [sqltype.ID.Scan] does. It needs no
// key, and so must never be given a client's input.
func (id *ID) Scan(src any) error {
	if other, ok := src.(ID); ok {
		*id = other
		return nil
	}
	var number sqltype.ID
	err := number.Scan(src)
	return id.setUnlessFailed(Of(number), err)
}

// GormDataType makes GORM declare the column as a plain bigint.
func (id ID) GormDataType() string { return id.Number().GormDataType() }

// Array passes IDs to PostgreSQL as one bigint[] parameter, and reads such an
// array back, as [sqltype.Array] does. In JSON it is a list of UUIDs.
//
//	db.QueryContext(ctx, "SELECT name FROM users WHERE id = ANY($1)", opaque.Array(ids))
type Array []ID

// Value returns PostgreSQL's text form of the numbers. A nil Array is an empty one.
func (a Array) Value() (driver.Value, error) {
	numbers := make(sqltype.Array, len(a))
	for i, id := range a {
		numbers[i] = id.Number()
	}
	return numbers.Value()
}

// Scan reads a one-dimensional array with no NULL in it. A NULL array gives nil.
func (a *Array) Scan(src any) error {
	var numbers sqltype.Array
	if err := numbers.Scan(src); err != nil {
		return err
	}
	if numbers == nil {
		*a = nil
		return nil
	}
	*a = make(Array, len(numbers))
	for i, number := range numbers {
		(*a)[i] = Of(number)
	}
	return nil
}

// GormDataType makes GORM declare the column as PostgreSQL's bigint[].
func (Array) GormDataType() string { return sqltype.Array{}.GormDataType() }
