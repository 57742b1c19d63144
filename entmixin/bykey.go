package entmixin

import (
	"errors"
	"slices"
	"strings"

	"entgo.io/ent/dialect/sql"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// ByKey returns a predicate, for any entity's Where, that finds the row by its
// "id" column when key is an ID, and by legacy_uuid when key is a UUID. The
// zero Key matches no row. For an entity with an opaque key, use [ByOpaqueKey].
func ByKey(key sqltype.Key) func(*sql.Selector) {
	if id, ok := key.ID(); ok {
		return sql.FieldEQ(keyField, id)
	}
	return byLegacyUUID(key)
}

// ByOpaqueKey is [ByKey] for an entity whose key is or embeds an [opaque.ID]. It
// finds the row by its sealed UUID or its legacy one. A number matches no row,
// because a client could have guessed it.
//
// It is a function of its own because ent does not tell a predicate the key's type.
func ByOpaqueKey(key sqltype.Key) func(*sql.Selector) {
	uuid, ok := key.UUID()
	if !ok {
		return noRow
	}
	id, err := opaque.Parse(uuid)
	switch {
	case errors.Is(err, opaque.ErrNoKey):
		return func(s *sql.Selector) {
			noRow(s) // an update or a delete drops the error
			s.AddError(err)
		}
	case err != nil, id == opaque.ID{}: // the nil UUID may have been an old row's key
		return byLegacyUUID(key)
	}
	return sql.FieldEQ(keyField, id)
}

func byLegacyUUID(key sqltype.Key) func(*sql.Selector) {
	uuid, ok := key.UUID()
	if !ok {
		return noRow
	}
	// A text column keeps the letter case that it had. Listing the spellings
	// uses its index, which lower(legacy_uuid) would not.
	spellings := slices.Compact([]string{key.String(), uuid, strings.ToUpper(uuid)})
	return sql.FieldIn(convention.LegacyColumn, spellings...)
}

func noRow(s *sql.Selector) { s.Where(sql.False()) }
