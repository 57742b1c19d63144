package entmixin

import (
	"database/sql/driver"
	"fmt"
	"reflect"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Field declares a [sqltype.ID] field, such as an edge field that points at a
// schema with [Mixin]. Call it as func(name string); it returns the builder of
// [field.Other], so Optional, Nillable, Unique and the rest chain as usual:
//
//	entmixin.Field("author_id").Optional().Nillable()
//
// It is a variable because ent does not export the builder's type.
var Field = withSQLTypeID(FieldOf)

// FieldOf is [Field] for the types that Mixin.GoType takes. Call it as
// func(name string, goType driver.Valuer):
//
//	entmixin.FieldOf("author_id", opaque.ID{})
//
// Any other type is an error when ent generates the client.
var FieldOf = bigint(field.Other)

// builder stands for the type that field.Other returns.
type builder[B any] interface {
	ent.Field
	SchemaType(map[string]string) B
}

// bigint builds on field.Other because ent takes a numeric key for an
// auto-increment one, and on MySQL overwrites it with LastInsertId.
func bigint[B builder[B]](other func(string, driver.Valuer) B) func(name string, goType driver.Valuer) B {
	columnTypes := func() map[string]string {
		return map[string]string{dialect.MySQL: "bigint", dialect.Postgres: "bigint", dialect.SQLite: "bigint"}
	}
	return func(name string, goType driver.Valuer) B {
		if _, ok := idTypeOf(reflect.TypeOf(goType)); ok {
			return other(name, goType).SchemaType(columnTypes())
		}
		// field.Other panics on nil, so the error goes on a field of a sound type.
		refused := other(name, sqltype.ID(0)).SchemaType(columnTypes())
		refused.Descriptor().Err = fmt.Errorf("entmixin: %T is not an ID type; "+
			"use sqltype.ID, opaque.ID or a struct that embeds one, and no pointer", goType)
		return refused
	}
}

func withSQLTypeID[B any](fieldOf func(string, driver.Valuer) B) func(name string) B {
	return func(name string) B { return fieldOf(name, sqltype.ID(0)) }
}
