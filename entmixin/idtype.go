package entmixin

import (
	"reflect"
	"slices"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// idType is sqltype.ID, opaque.ID, or a struct that embeds one of them.
type idType struct {
	goType reflect.Type
	path   []int // the indexes of the embedded fields that lead to the ID
}

// idTypeOf reports whether t is an ID type. A nil t is none.
func idTypeOf(t reflect.Type) (idType, bool) {
	if t == reflect.TypeFor[sqltype.ID]() || t == reflect.TypeFor[opaque.ID]() {
		return idType{goType: t}, true
	}
	if t == nil || t.Kind() != reflect.Struct {
		return idType{}, false
	}
	for f := range t.Fields() {
		// Reflection can set no unexported field, but can reach through a struct.
		if !f.Anonymous || !f.IsExported() && f.Type.Kind() != reflect.Struct {
			continue
		}
		if embedded, ok := idTypeOf(f.Type); ok {
			return idType{goType: t, path: slices.Concat(f.Index, embedded.path)}, true
		}
	}
	return idType{}, false
}

// number returns the number that a value of the type holds.
func (t idType) number(value reflect.Value) sqltype.ID {
	id := t.embeddedID(value)
	if sealed, ok := reflect.TypeAssert[opaque.ID](id); ok {
		return sealed.Number()
	}
	return sqltype.ID(id.Int())
}

// withNumber returns a value of the type that holds number.
func (t idType) withNumber(number sqltype.ID) reflect.Value {
	value := reflect.New(t.goType).Elem()
	switch id := t.embeddedID(value).Addr().Interface().(type) {
	case *sqltype.ID:
		*id = number
	case *opaque.ID:
		*id = opaque.Of(number)
	}
	return value
}

func (t idType) embeddedID(value reflect.Value) reflect.Value {
	for _, index := range t.path {
		value = value.Field(index)
	}
	return value
}
