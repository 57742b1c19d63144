package gormplugin

import (
	"slices"
	"strings"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/internal/convention"
)

// The names that GORM's drivers go by. MariaDB is "mysql" too.
const (
	postgres  = "postgres"
	sqlServer = "sqlserver"
	mysql     = "mysql"
	sqlite    = "sqlite"
)

// conflict is a statement's ON CONFLICT clause, as the database understands it.
type conflict struct {
	clause.OnConflict
	ignore bool // it is INSERT IGNORE, which skips rows for other faults too
}

// conflictOf reports whether the statement may leave a row uninserted
// without failing.
func conflictOf(stmt *gorm.Statement) (conflict, bool) {
	insert, _ := stmt.Clauses["INSERT"].Expression.(clause.Insert)
	ignore := strings.Contains(strings.ToUpper(insert.Modifier), "IGNORE")
	c, ok := stmt.Clauses["ON CONFLICT"]
	if !ok {
		return conflict{clause.OnConflict{DoNothing: true}, ignore}, ignore
	}
	// A clause of the user's own type has no target that we can read.
	on, _ := c.Expression.(clause.OnConflict)
	if stmt.Name() == mysql { // any unique key conflicts, whatever was named
		on.Columns, on.OnConstraint = nil, ""
	}
	return conflict{on, ignore}, true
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

// onPrimaryKey reports whether the target is the model's primary key.
func (c conflict) onPrimaryKey(model *schema.Schema) bool {
	return sameNames(c.plainColumns(), model.PrimaryFieldDBNames)
}

// sameNames reports whether two lists hold the same names, in any order.
func sameNames(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

// covers reports whether the conflict may have been on idx. A yes too many is
// safe: a row that matches on any unique index does collide with the new one.
func (c conflict) covers(idx index, columns []column) bool {
	switch {
	case c.OnConstraint != "":
		name := storedName(c.OnConstraint)
		// Until a migration is finalized, the index on the bigint columns has an interim name.
		return idx.name == name || convention.IsReplacement(idx.name, name)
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

// storedName returns a name from an SQL statement as PostgreSQL's catalog has
// it: cut to length, and with its ASCII letters in lower case unless it was quoted.
func storedName(written string) string {
	name := strings.TrimSpace(written)
	if quoted, ok := strings.CutPrefix(name, `"`); ok {
		name = strings.ReplaceAll(strings.TrimSuffix(quoted, `"`), `""`, `"`)
	} else {
		name = strings.Map(lowerASCII, name)
	}
	return convention.Suffixed(name, "")
}

func lowerASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return r
	}
	return unicode.ToLower(r)
}
