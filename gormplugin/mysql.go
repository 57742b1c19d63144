package gormplugin

import (
	"database/sql"
	"fmt"
	"strings"
)

// MariaDB gives a default as an SQL expression. MySQL does not, so there the
// second result is a word that stands for any default that DEFAULT() can give.
const mysqlColumns = `SELECT column_name,
	CASE WHEN column_default IS NULL OR extra LIKE '%GENERATED%' THEN ''
		WHEN VERSION() LIKE '%MariaDB%' THEN column_default ELSE '` + unspelledDefault + `' END,
	COALESCE(generation_expression, '')
FROM information_schema.columns WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ?`

const unspelledDefault = "DEFAULT"

// unescapeMySQL undoes the escaping that MySQL adds to the expressions in its catalog.
var unescapeMySQL = strings.NewReplacer(`\'`, `'`, `\\`, `\`)

func quoteMySQL(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// splitMySQLName returns "" as the database of a name that has none.
func splitMySQLName(quoted string) (database, table string) {
	database, table, qualified := strings.Cut(strings.ReplaceAll(quoted, "`", ""), ".")
	if !qualified {
		return "", database
	}
	return database, table
}

func readMySQLIndexes(q query) ([]index, error) {
	var indexes []index
	err := q.with("SHOW INDEX FROM " + q.table).each(func(rows *sql.Rows) error {
		part, err := scanByName(rows)
		if err != nil || part["Non_unique"] != "0" {
			return err
		}
		key := quoteMySQL(part["Column_name"])
		if part["Expression"] != "" {
			key = unescapeMySQL.Replace(part["Expression"])
		} else if part["Sub_part"] != "" {
			key = fmt.Sprintf("LEFT(%s, %s)", key, part["Sub_part"])
		}
		name := part["Key_name"]
		indexes = addKey(indexes, index{name: name, primary: name == "PRIMARY", lock: true}, key)
		return nil
	})
	return indexes, err
}

func readMySQLColumns(q query) ([]column, error) {
	database, table := splitMySQLName(q.table)
	columns, err := readColumns(q.with(mysqlColumns, database, table))
	for i, c := range columns {
		columns[i].computed = unescapeMySQL.Replace(c.computed)
		if c.fallback == unspelledDefault {
			columns[i].fallback = fmt.Sprintf("SELECT DEFAULT(%s) FROM %s LIMIT 1", quoteMySQL(c.name), q.table)
		}
	}
	return columns, err
}

// scanByName reads a row of SHOW INDEX, whose columns differ between servers.
func scanByName(rows *sql.Rows) (map[string]string, error) {
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values := make([]sql.NullString, len(names))
	dest := make([]any, len(names))
	for i := range dest {
		dest[i] = &values[i]
	}
	err = rows.Scan(dest...)
	byName := make(map[string]string, len(names))
	for i, name := range names {
		byName[name] = values[i].String
	}
	return byName, err
}
