// Package entmixin gives ent schemas Snowflake keys. Put [Mixin] in a schema,
// and [Hook] on the client:
//
//	func (User) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }
//
//	client.Use(entmixin.Hook(gen))
//
// [Field] declares edge fields. [LegacyUUID], [ByKey] and [KeepMigrated] serve
// tables that once had UUID keys.
package entmixin

import (
	"database/sql/driver"
	"math"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/mixin"

	"github.com/snowkey-go/snowkey/sqltype"
)

const keyField = "id"

// placeholder is a key's default. Hook replaces it and sqltype.ID.Value refuses
// it, so a forgotten hook is an error. A DefaultFunc could only panic.
const placeholder sqltype.ID = math.MinInt64

// Mixin declares a schema's key as a [sqltype.ID] in a plain bigint column.
// The client needs [Hook] to fill it.
type Mixin struct {
	mixin.Schema

	// StorageKey names the key's column, if it is not "id".
	StorageKey string
}

// Fields returns the key.
func (m Mixin) Fields() []ent.Field {
	return []ent.Field{Field(keyField).StorageKey(m.StorageKey).Default(placeholder).Immutable()}
}

// Field declares a [sqltype.ID] field, such as an edge field that points at a
// schema with [Mixin]. Call it as func(name string); it returns the builder of
// [field.Other], so Optional, Nillable, Unique and the rest chain as usual:
//
//	entmixin.Field("author_id").Optional().Nillable()
//
// It is a variable because ent does not export the builder's type.
var Field = bigint(field.Other)

// bigint builds on field.Other because ent takes a numeric key for an
// auto-increment one, and on MySQL overwrites it with LastInsertId.
func bigint[B interface{ SchemaType(map[string]string) B }](other func(string, driver.Valuer) B) func(name string) B {
	return func(name string) B {
		return other(name, sqltype.ID(0)).SchemaType(map[string]string{
			dialect.MySQL:    "bigint",
			dialect.Postgres: "bigint",
			dialect.SQLite:   "bigint",
		})
	}
}
