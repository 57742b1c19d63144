package gormplugin

import (
	"database/sql"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Legacy declares the legacy_uuid column, in which a migrated table keeps each
// row's old key. Embed it in the model. GORM reads the column and never writes
// it, and JSON leaves it out.
//
// AutoMigrate leaves the column as the migration made it, and adds it to a
// table without one, so that the model works on a new database too.
type Legacy struct {
	LegacyUUID LegacyUUID `gorm:"column:legacy_uuid;->;unique" json:"-"`
}

// LegacyUUID is the key that a row had before the migration, or "" for a row
// made since.
type LegacyUUID string

// For a domain, GORM compares with the type beneath it.
const postgresColumnType = `SELECT coalesce(base.typname, t.typname)
FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_type base ON base.oid = t.typbasetype
WHERE attrelid = to_regclass($1) AND attname = $2`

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
	dataType := "uuid"
	err := q.with(postgresColumnType, q.table, field.DBName).each(func(rows *sql.Rows) error { return rows.Scan(&dataType) })
	if err != nil {
		// GORM takes no error here, and a guess could rewrite the table. The
		// cause has been logged, and this name makes AutoMigrate fail.
		return "snowkey_could_not_read_the_column_type"
	}
	return dataType
}

// ByKey is a scope that finds a row by its ID or its legacy UUID, whichever
// key holds. The zero Key finds nothing.
//
//	db.Scopes(gormplugin.ByKey(key)).First(&user)
func ByKey(key sqltype.Key) func(*gorm.DB) *gorm.DB {
	return func(db *gorm.DB) *gorm.DB {
		if id, ok := key.ID(); ok {
			return db.Where(clause.Eq{Column: clause.PrimaryColumn, Value: id})
		}
		uuid, ok := key.UUID()
		if !ok {
			return db.Where("1 = 0")
		}
		// A text key kept its letter case, and lower() would not use the index.
		return db.Where(clause.IN{
			Column: clause.Column{Table: clause.CurrentTable, Name: "legacy_uuid"},
			Values: []any{uuid, strings.ToUpper(uuid), key.String()},
		})
	}
}
