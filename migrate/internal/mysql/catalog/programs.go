package catalog

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
)

// Program is a view, a trigger, a routine or an event.
type Program struct {
	// Kind is in lower case. Table is set for a trigger.
	Kind, Name, Table string
	// Code is empty if the account may not read it.
	Code string
}

// Programs returns the programs of a database.
func Programs(ctx context.Context, c *conn.Conn, database string) ([]Program, error) {
	return read(ctx, c, "programs", database, func(p *Program) []any { return []any{&p.Kind, &p.Name, &p.Table, &p.Code} })
}

// Mentions reports whether the program's code holds a name as a whole word, in any letter case. It
// looks inside strings too, because code can build SQL from them.
func (p Program) Mentions(name string) bool {
	inWord := func(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	pieces := strings.Split(strings.ToLower(p.Code), strings.ToLower(strings.ReplaceAll(name, "`", "``")))
	for i := 1; i < len(pieces); i++ {
		before, _ := utf8.DecodeLastRuneInString(pieces[i-1])
		after, _ := utf8.DecodeRuneInString(pieces[i])
		if !inWord(before) && !inWord(after) {
			return true
		}
	}
	return false
}

// Outsider is a table of another database, with a foreign key to one of the application's.
type Outsider struct{ Database, Table, Parent string }

// Outsiders asks InnoDB itself, which also knows of the tables that the account cannot see.
func Outsiders(ctx context.Context, c *conn.Conn) ([]Outsider, error) {
	query := "outside_references"
	if c.MariaDB {
		query += "_mariadb"
	}
	return read(ctx, c, query, c.Database, func(o *Outsider) []any { return []any{&o.Database, &o.Table, &o.Parent} })
}

// Settings returns the server's global variables, by their names in lower case.
func Settings(ctx context.Context, c *conn.Conn) (map[string]string, error) {
	settings := map[string]string{}
	var name, value string
	err := c.Each(ctx, "SHOW GLOBAL VARIABLES", []any{&name, &value}, func() error {
		settings[strings.ToLower(name)] = value
		return nil
	})
	return settings, err
}
