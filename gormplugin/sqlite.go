package gormplugin

import (
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	"gorm.io/gorm"
)

const sqliteIndexes = `SELECT l.name, l.origin = 'pk', x.seqno, coalesce(x.name, ''), x.coll, coalesce(m.sql, '')
FROM pragma_index_list(?) AS l JOIN pragma_index_xinfo(l.name) AS x
LEFT JOIN sqlite_master AS m ON m.type = 'index' AND m.name = l.name
WHERE l."unique" AND x."key" ORDER BY l.name, x.seqno`

const sqliteColumns = `SELECT name, coalesce(dflt_value, ''), '' FROM pragma_table_xinfo(?)`

func readSQLite(insert *gorm.Statement) ([]index, []column, error) {
	var indexes []index
	q := newQuery(insert)
	err := q.with(sqliteIndexes, q.Table).each(func(rows *sql.Rows) error {
		var (
			idx                         index
			position                    int
			name, collation, definition string
			keys                        []string
		)
		if err := rows.Scan(&idx.name, &idx.primary, &position, &name, &collation, &definition); err != nil {
			return err
		}
		keys, idx.where = splitIndex(definition)
		key := q.Quote(name)
		if name == "" {
			if position >= len(keys) {
				return fmt.Errorf("cannot read the definition of %s", idx.name)
			}
			key = keys[position]
		}
		indexes = addKey(indexes, idx, fmt.Sprintf("(%s) COLLATE %s", key, q.Quote(collation)))
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	columns, err := readColumns(newQuery(insert).with(sqliteColumns, q.Table))
	return indexes, columns, err
}

var (
	// sqliteToken is a comment, something quoted, or else one character.
	sqliteToken = regexp.MustCompile(`(?s)--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|` + "`[^`]*`" + `|\[[^\]]*\]|.`)
	sqliteOrder = regexp.MustCompile(`(?i)\b(asc|desc)\s*$`)
	sqliteWhere = regexp.MustCompile(`(?i)^\s*where`)
)

// splitIndex returns the keys and the predicate of a CREATE INDEX statement.
// SQLite keeps expressions nowhere else.
func splitIndex(definition string) (keys []string, where string) {
	var (
		part   strings.Builder
		depth  int
		listed bool // the list of keys has ended
	)
	for _, token := range sqliteToken.FindAllString(definition, -1) {
		switch token {
		case "(":
			depth++
		case ")":
			depth--
		}
		switch {
		case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
			part.WriteByte(' ')
		case !listed && depth == 1 && token == "(":
			part.Reset()
		case !listed && (depth == 1 && token == "," || depth == 0 && token == ")"):
			keys = append(keys, strings.TrimSpace(sqliteOrder.ReplaceAllString(part.String(), "")))
			part.Reset()
			listed = depth == 0
		default:
			part.WriteString(token)
		}
	}
	return keys, strings.TrimSpace(sqliteWhere.ReplaceAllString(part.String(), ""))
}
