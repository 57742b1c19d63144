// Package entmixin gives ent schemas Snowflake keys. Put [Mixin] in a schema,
// and [Hook] on the client:
//
//	func (User) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }
//
//	client.Use(entmixin.Hook(gen))
//
// [Field] and [FieldOf] declare edge fields. [LegacyUUID], [ByKey],
// [ByOpaqueKey] and [KeepMigrated] serve tables that once had UUID keys.
//
// To annotate a mixin's field, as entgql, entoas and entproto need, wrap the
// mixin in ent's [mixin.AnnotateFields].
package entmixin

import (
	"database/sql/driver"
	"math"
	"reflect"

	"entgo.io/ent"
	"entgo.io/ent/schema/mixin"

	"github.com/snowkey-go/snowkey/sqltype"
)

const keyField = "id"

// placeholder is a key's default. Hook replaces it and every ID type's Value
// refuses it, so a forgotten hook is an error. A DefaultFunc could only panic.
const placeholder sqltype.ID = math.MinInt64

// Mixin declares a schema's key, in a plain bigint column. The client needs
// [Hook] to fill it.
type Mixin struct {
	mixin.Schema

	// StorageKey names the key's column, if it is not "id".
	StorageKey string

	// GoType is a value of the key's type, if that is not [sqltype.ID]:
	// opaque.ID{}, or a struct that embeds either ID type, such as UserID{}.
	GoType driver.Valuer
}

// Fields returns the key.
func (m Mixin) Fields() []ent.Field {
	goType := m.GoType
	if goType == nil {
		goType = sqltype.ID(0)
	}
	key := FieldOf(keyField, goType).StorageKey(m.StorageKey).Immutable()
	if idType, ok := idTypeOf(reflect.TypeOf(goType)); ok { // FieldOf has reported any other type
		key.Default(idType.withNumber(placeholder).Interface())
	}
	return []ent.Field{key}
}
