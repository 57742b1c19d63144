package entmixin

import (
	"cmp"
	"slices"
	"strings"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/mixin"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// LegacyUUID declares the legacy_uuid column, in which `snowkey migrate
// finalize` leaves each row's old key. The entity gains a LegacyUUID *string,
// which is nil for newer rows and stays out of JSON.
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

// ByKey returns a predicate, for any entity's Where, that finds the row by its
// "id" column when key is an ID or the UUID of an [opaque.ID], and by
// legacy_uuid when key is any other UUID. The zero Key matches no row.
//
// A decimal ID can be guessed. To hide the numbers of opaque keys, refuse a key
// whose ID method reports one.
func ByKey(key sqltype.Key) func(*sql.Selector) {
	if id, ok := key.ID(); ok {
		return sql.FieldEQ(keyField, id)
	}
	uuid, ok := key.UUID()
	if !ok {
		return func(s *sql.Selector) { s.Where(sql.False()) }
	}
	// The nil UUID is the zero opaque.ID, but may have been an old row's key.
	if id, err := opaque.Parse(uuid); err == nil && id.Number() != 0 {
		return sql.FieldEQ(keyField, id)
	}
	// A text column keeps the letter case that it had. Listing the spellings
	// uses its index, which lower(legacy_uuid) would not.
	spellings := slices.Compact([]string{key.String(), uuid, strings.ToUpper(uuid)})
	return sql.FieldIn(convention.LegacyColumn, spellings...)
}
