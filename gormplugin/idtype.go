package gormplugin

import (
	"database/sql/driver"
	"reflect"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// An ID type is one of these four base types, a struct that embeds an ID type,
// or a pointer to either.
var (
	idType           = reflect.TypeFor[sqltype.ID]()
	nullIDType       = reflect.TypeFor[sqltype.NullID]()
	opaqueIDType     = reflect.TypeFor[opaque.ID]()
	nullOpaqueIDType = reflect.TypeFor[opaque.NullID]()
)

// baseOf returns the base type of an ID type, and nil for any other type.
func baseOf(t reflect.Type) reflect.Type {
	if t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch t {
	case nil, idType, nullIDType, opaqueIDType, nullOpaqueIDType:
		return t
	}
	if at := embeddedAt(t); at >= 0 {
		return baseOf(t.Field(at).Type)
	}
	return nil
}

// embeddedAt returns the position of the ID type that t embeds, or -1.
func embeddedAt(t reflect.Type) int {
	if t.Kind() != reflect.Struct {
		return -1
	}
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Anonymous && field.Type.Kind() != reflect.Pointer && baseOf(field.Type) != nil {
			return i
		}
	}
	return -1
}

func isIDType(t reflect.Type) bool { return baseOf(t) != nil }

func isOpaque(t reflect.Type) bool {
	base := baseOf(t)
	return base == opaqueIDType || base == nullOpaqueIDType
}

// canHoldID reports whether store can fill a field of type t.
func canHoldID(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero := reflect.Zero(t)
	return isIDType(t) || (zero.CanInt() || zero.CanUint()) && t.Bits() == 64
}

// unwrap returns the ID that v embeds, or v if it embeds none.
func unwrap(v reflect.Value) reflect.Value {
	for at := embeddedAt(v.Type()); at >= 0; at = embeddedAt(v.Type()) {
		v = v.Field(at)
	}
	return v
}

// isZero reports whether a field, or a value of a map, holds no ID.
func isZero(v reflect.Value) bool {
	if v = reflect.Indirect(v); !v.IsValid() {
		return true
	}
	v = unwrap(v)
	if t := v.Type(); t == nullIDType || t == nullOpaqueIDType {
		return !v.FieldByName("Valid").Bool() || v.FieldByName("ID").IsZero()
	}
	return v.IsZero()
}

// store puts id in v, whose type passed canHoldID. Zero clears it.
func store(v reflect.Value, id sqltype.ID) {
	v = unwrap(v)
	switch {
	case id == 0:
		v.SetZero()
	case v.CanInt():
		v.SetInt(int64(id))
	case v.CanUint():
		v.SetUint(uint64(id))
	case v.Kind() == reflect.Pointer:
		// Always a new pointer: rows may share the old one.
		v.Set(reflect.New(v.Type().Elem()))
		store(v.Elem(), id)
	case v.Type() == opaqueIDType:
		v.Set(reflect.ValueOf(opaque.Of(id)))
	default: // one of the two nullable types
		store(v.FieldByName("ID"), id)
		v.FieldByName("Valid").SetBool(true)
	}
}

// integerOf returns the integer that the database would be sent for v, if it is one.
func integerOf(v any) (sqltype.ID, bool) {
	value, err := driver.DefaultParameterConverter.ConvertValue(v)
	n, ok := value.(int64)
	return sqltype.ID(n), ok && err == nil
}
