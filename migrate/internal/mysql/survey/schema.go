package survey

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

const uuidLength = 36

// table is one of the application's tables, with what the survey has decided about it.
type table struct {
	*catalog.Table
	columns []*column
	// parents are the tables that it has foreign keys to.
	parents []*table
	// planned is set if it gets a twin.
	planned *model.Table
}

type column struct {
	*catalog.Column
	table *table
	// parents are the columns that its foreign keys name, and hasOutsideParent is set for one in another database.
	parents          []*column
	hasOutsideParent bool

	isKey, migrates bool
	// followsZone is set for a column that is generated from a timestamp.
	followsZone bool
	// order is the byte order of a binary column that has no foreign key, once it is known.
	order model.Form
	// empty is set if a sample found no value, and values describes them all for a column that migrates.
	empty  bool
	values values
}

// link returns the application's tables, with their foreign keys followed.
func link(found catalog.Tables) []*table {
	var tables []*table
	byName := map[string]*table{}
	for _, described := range found {
		if !described.HoldsRows() || strings.HasPrefix(described.Name, "snowkey_") {
			continue
		}
		t := &table{Table: described}
		for _, c := range described.Columns {
			t.columns = append(t.columns, &column{Column: c, table: t})
		}
		tables, byName[t.Name] = append(tables, t), t
	}
	for _, t := range tables {
		for _, key := range t.ForeignKeys {
			parent := byName[key.Parent]
			if key.ParentDatabase != "" {
				parent = nil
			}
			t.linkKey(key, parent)
		}
	}
	return tables
}

func (t *table) linkKey(key model.ForeignKey, parent *table) {
	if parent != nil {
		t.parents = append(t.parents, parent)
	}
	for i, name := range key.Columns {
		c := t.column(name)
		if c == nil {
			continue // It was dropped while the catalog was read.
		}
		if parent == nil || parent.column(key.ParentColumns[i]) == nil {
			c.hasOutsideParent = true
		} else if referred := parent.column(key.ParentColumns[i]); referred != c {
			// A composite key on (tenant, parent) names the column tenant itself.
			c.parents = append(c.parents, referred)
		}
	}
}

func (t *table) column(name string) *column {
	if i := slices.IndexFunc(t.columns, func(c *column) bool { return strings.EqualFold(c.Name, name) }); i >= 0 {
		return t.columns[i]
	}
	return nil
}

func (c *column) String() string { return flagName(c.table.Name) + "." + flagName(c.Name) }

func (c *column) sql() string { return "o." + model.Ident(c.Name) }

func (t *table) from() string { return " FROM " + model.Ident(t.Name) + " o" }

func (c *column) isNative() bool { return c.Base == "uuid" }

func (c *column) isBinary() bool { return strings.HasSuffix(c.Base, "binary") && c.Length == 16 }

func (c *column) isText() bool {
	is := func(family string) bool { return strings.HasSuffix(c.Base, family) }
	return is("char") || is("text") || is("binary") && !c.isBinary()
}

// canHoldUUID is true for 32 characters too, so that keys without hyphens are found, and refused by name.
func (c *column) canHoldUUID() bool {
	return c.isNative() || c.isBinary() || c.isText() && c.Length >= 32
}

// isMeantForUUIDs reports whether a column's type alone suggests them.
func (c *column) isMeantForUUIDs() bool { return !c.isText() || c.Length == uuidLength }

// identifies reports whether c is its table's key: all of the primary key, or the part named id.
func (c *column) identifies() bool {
	primary := c.table.PrimaryKey
	return slices.Contains(primary, c.Name) && (len(primary) == 1 || strings.EqualFold(c.Name, "id"))
}

// isSource reports whether a column's values start in it, as far as foreign keys tell.
func (c *column) isSource() bool { return len(c.parents) == 0 && !c.hasOutsideParent }

// lineage returns c and every column that it refers to, directly or not.
func (c *column) lineage() []*column {
	return reachable(c, func(c *column) []*column { return c.parents })
}

// sources returns the columns in which c's values start.
func (c *column) sources() []*column { return model.Filter(c.lineage(), (*column).isSource) }

func reachable[T comparable](start T, next func(T) []T) []T {
	found := []T{start}
	for i := 0; i < len(found); i++ {
		for _, item := range next(found[i]) {
			if !slices.Contains(found, item) {
				found = append(found, item)
			}
		}
	}
	return found
}

// form returns how the column stores a UUID. Foreign keys compare bytes, so a reference has its source's order.
func (c *column) form() model.Form {
	switch {
	case c.isNative():
		return model.Native
	case !c.isBinary():
		return model.Text
	case slices.ContainsFunc(c.sources(), func(source *column) bool { return source.order == model.Swapped }):
		return model.Swapped
	default:
		return model.Standard
	}
}

func (c *column) uuids() *model.UUIDs { return &model.UUIDs{Form: c.form()} }

func (c *column) class() model.Class {
	switch c.Base {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "float", "double":
		return model.Number
	case "date", "datetime":
		return model.DateTime
	case "timestamp":
		return model.Timestamp
	default:
		return model.Other
	}
}
