package gormplugin

import (
	"cmp"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// Legacy declares the legacy_uuid column, in which a migrated table keeps each
// row's old key. Embed it in the model. GORM reads the column and never writes
// it, and JSON leaves it out.
//
// AutoMigrate leaves the column as the migration made it, and adds it to a
// table without one, so that the model works on a new database too.
//
// Remove Legacy and [ByKey] from the application before `snowkey migrate retire`,
// which drops the column.
type Legacy struct {
	LegacyUUID LegacyUUID `gorm:"column:legacy_uuid;->;unique" json:"-"`
}

// LegacyUUID is the key that a row had before the migration. A row made during
// the migration has one too, for the old application's sake. It is "" only for a
// row made after `snowkey migrate finalize`.
type LegacyUUID string

// GormDBDataType tells AutoMigrate that the column should have the type that
// it has. That is the old key's, and may be uuid or any kind of text.
func (LegacyUUID) GormDBDataType(db *gorm.DB, field *schema.Field) string {
	if db.Name() != postgres {
		return "varchar(36)"
	}
	q := newQuery(db.Statement)
	if q.Table == "" {
		q.table = q.Quote(field.Schema.Table)
	}
	types, err := readPostgresColumnTypes(q, q.table)
	if err != nil {
		// GORM takes no error here, and a guess could rewrite the table. The
		// cause has been logged, and this name makes AutoMigrate fail.
		return "snowkey_could_not_read_the_column_type"
	}
	return cmp.Or(types[field.DBName], "uuid")
}
