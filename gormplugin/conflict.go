package gormplugin

import (
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

// The names that GORM's drivers go by. MariaDB is "mysql" too.
const (
	postgres = "postgres"
	mysql    = "mysql"
	sqlite   = "sqlite"
)

// conflict is a statement's ON CONFLICT clause, as the database understands it.
type conflict struct{ clause.OnConflict }

// conflictOf reports whether the statement may leave a row uninserted
// without failing.
func conflictOf(stmt *gorm.Statement) (conflict, bool) {
	if c, ok := stmt.Clauses["ON CONFLICT"]; ok {
		// A clause of the user's own type has no target that we can read.
		on, _ := c.Expression.(clause.OnConflict)
		if stmt.Name() == mysql { // any unique key conflicts, whatever was named
			on.Columns, on.OnConstraint = nil, ""
		}
		return conflict{on}, true
	}
	insert, _ := stmt.Clauses["INSERT"].Expression.(clause.Insert)
	return conflict{clause.OnConflict{DoNothing: true}}, strings.Contains(strings.ToUpper(insert.Modifier), "IGNORE")
}

func (c conflict) targeted() bool { return c.OnConstraint != "" || len(c.Columns) > 0 }

// plainColumns returns the target if it is whole columns and nothing more.
func (c conflict) plainColumns() []string {
	if c.OnConstraint != "" || len(c.TargetWhere.Exprs) > 0 {
		return nil
	}
	names := make([]string, len(c.Columns))
	for i, column := range c.Columns {
		if column.Raw {
			return nil
		}
		names[i] = column.Name
	}
	return names
}

// covers reports whether the conflict may have been on idx. A yes too many is
// safe: a row that matches on any unique index does collide with the new one.
func (c conflict) covers(idx index, columns []column) bool {
	switch {
	case c.OnConstraint != "":
		name, _, _ := strings.Cut(idx.name, "_snowkey_new") // until a migration is finalized
		return strings.EqualFold(strings.Trim(c.OnConstraint, `"`), name)
	case len(c.Columns) == 0:
		return true
	case len(c.Columns) != len(idx.keys), idx.where != "" && len(c.TargetWhere.Exprs) == 0:
		return false
	}
	target := make([]string, len(c.Columns))
	for i, column := range c.Columns {
		target[i] = column.Name
	}
	return slices.Equal(mentioned(columns, target...), mentioned(columns, idx.keys...))
}
