package gormplugin

import (
	"database/sql"
	"strings"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/internal/convention"
)

const mysqlTableType = `SELECT table_schema, table_type = 'VIEW' FROM information_schema.tables
WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ?`

// findBeneath returns the table that a migration's view in <name>_bigint shows, quoted, and "" for
// anything else. Only that table has the indexes and the generated columns, and takes an index hint.
func findBeneath(insert *gorm.Statement) (string, error) {
	database, table := splitMySQLName(newQuery(insert).table)
	find := func(in string) (database string, isView bool, err error) {
		err = newQuery(insert).with(mysqlTableType, in, table).each(func(rows *sql.Rows) error {
			return rows.Scan(&database, &isView)
		})
		return database, isView, err
	}
	database, isView, err := find(database)
	database, isBigint := strings.CutSuffix(database, convention.BigintSuffix)
	if err != nil || !isView || !isBigint || database == "" {
		return "", err
	}
	if database, isView, err = find(database); err != nil || database == "" || isView {
		return "", err
	}
	return quoteMySQL(database) + "." + quoteMySQL(table), nil
}

// isHintRefused reports whether a lookup named an index that is not there, as in a view.
// Without the driver's types, only the text has the error's number.
func isHintRefused(err error) bool { return err != nil && strings.Contains(err.Error(), "Error 1176") }

// guessBeneath is findBeneath by the name alone, for when the catalog may be out of date.
func guessBeneath(insert *gorm.Statement) string {
	database, table := splitMySQLName(newQuery(insert).table)
	if database == "" {
		// If this fails, the caller reports the error that it has already.
		_ = newQuery(insert).with("SELECT DATABASE()").each(func(rows *sql.Rows) error { return rows.Scan(&database) })
	}
	database, isBigint := strings.CutSuffix(database, convention.BigintSuffix)
	if !isBigint {
		return ""
	}
	return quoteMySQL(database) + "." + quoteMySQL(table)
}
