package entmixin

import (
	"cmp"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/mixin"

	"github.com/snowkey-go/snowkey/internal/convention"
)

// LegacyUUID declares the legacy_uuid column, in which `snowkey migrate
// finalize` leaves each row's old key. The entity gains a LegacyUUID *string,
// which stays out of JSON. It is nil only for rows made after finalize.
//
// Remove LegacyUUID, [ByKey] and [ByOpaqueKey] from the application before
// `snowkey migrate retire`, which drops the column.
type LegacyUUID struct {
	mixin.Schema

	// PostgresType is the type that the key had before the migration, if it was
	// not "uuid": "varchar" for ent's field.String, or "text", say.
	PostgresType string
}

// Fields returns the legacy_uuid field.
func (l LegacyUUID) Fields() []ent.Field {
	return []ent.Field{
		field.String(convention.LegacyColumn).
			SchemaType(map[string]string{dialect.Postgres: cmp.Or(l.PostgresType, "uuid")}).
			Optional().Nillable().Unique().Immutable().
			StructTag(`json:"-"`),
	}
}
