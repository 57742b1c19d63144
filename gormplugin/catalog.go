package gormplugin

import (
	"database/sql"
	"regexp"
	"slices"
	"strings"

	"gorm.io/gorm"
)

// index is a unique index, in the SQL that the database gave for it.
type index struct {
	name       string
	keys       []string // quoted columns, or expressions
	where      string   // the predicate of a partial index
	primary    bool
	nullsEqual bool // NULLS NOT DISTINCT
	lock       bool // on MySQL, read the newest rows, as the INSERT did, and open no snapshot
}

// column says what a column holds when an INSERT gives it no value.
type column struct {
	name     string
	fallback string // its default
	computed string // the expression of a generated column
}

// catalogs read a table's unique indexes and columns. The database is asked,
// not the model, as most indexes are made by SQL migrations; and asked each
// time, as those run while the application does. MySQL's is read in two steps,
// by resolveOnMySQL.
var catalogs = map[string]func(*gorm.Statement) ([]index, []column, error){
	postgres: readPostgres,
	sqlite:   readSQLite,
}

// addKey appends one key to the index of that name, which it starts from idx
// if the key is the first.
func addKey(indexes []index, idx index, key string) []index {
	at := slices.IndexFunc(indexes, func(other index) bool { return other.name == idx.name })
	if at < 0 {
		at, indexes = len(indexes), append(indexes, idx)
	}
	indexes[at].keys = append(indexes[at].keys, key)
	return indexes
}

// readColumns runs a query for each column's name, default and generating expression.
func readColumns(q query) ([]column, error) {
	var columns []column
	err := q.each(func(rows *sql.Rows) error {
		var c column
		err := rows.Scan(&c.name, &c.fallback, &c.computed)
		columns = append(columns, c)
		return err
	})
	return columns, err
}

// annotations are the casts and collations in an expression, in
// which a word such as "name" or "text" is no column.
var annotations = regexp.MustCompile(`(?i)::\w+| COLLATE \S+`)

// mentioned returns the columns whose names stand as words in the expressions.
func mentioned(columns []column, expressions ...string) []column {
	text := strings.ToLower(annotations.ReplaceAllString(strings.Join(expressions, " "), ""))
	return slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !hasWord(text, strings.ToLower(c.name)) })
}

func hasWord(text, word string) bool {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && strings.IndexByte("abcdefghijklmnopqrstuvwxyz0123456789_", text[i]) >= 0
	}
	for i := range len(text) {
		if strings.HasPrefix(text[i:], word) && !inWord(i-1) && !inWord(i+len(word)) {
			return true
		}
	}
	return false
}
