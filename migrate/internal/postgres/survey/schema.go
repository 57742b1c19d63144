package survey

import (
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// table is any table of the application, migrating or not.
type table struct {
	*catalog.Table
	columns []*column
	// planned is set once the table is known to have a migrating column.
	planned *model.Table
	// root is set on a partition, and is its topmost partitioned table. That has its partitions at any
	// depth, and a family, which holds itself and the foreign tables too.
	root       *table
	partitions []*table
	family     []*catalog.Partition
}

// column is a column with its place among the foreign keys, and with what has been decided about it.
type column struct {
	*catalog.Column
	table *table
	// parents are the columns that its foreign keys name.
	parents []*column
	// guarded is set if a valid foreign key checks every value.
	guarded bool
	decision
}

type decision struct {
	fate fate
	// isKey marks a key whose values start here, whatever its fate.
	isKey bool
	// empty is set if a sample found no value.
	empty bool
	// hasBlanks is set if some of its references are empty strings or all-zero UUIDs, which become 0.
	hasBlanks bool
	// planned is set, by collect, on each column that migrates.
	planned *model.Column
}

type fate int

const (
	undecided fate = iota
	stays
	migrates
)

// uuidLength is the length of a UUID as text.
const uuidLength = 36

func (db *database) readSchema(ctx context.Context) error {
	tables, err := catalog.Tables(ctx, db.tx)
	if err != nil {
		return err
	}
	db.byName = map[model.Name]*table{}
	byOID := map[uint32]*table{}
	for _, found := range tables {
		t := &table{Table: found}
		for _, c := range found.Columns {
			t.columns = append(t.columns, &column{Column: c, table: t})
		}
		db.tables = append(db.tables, t)
		db.byName[t.Name] = t
		byOID[t.OID] = t
	}
	if err := db.readPartitions(ctx, byOID); err != nil {
		return err
	}
	links, err := catalog.Links(ctx, db.tx)
	for _, link := range links {
		if t := byOID[link.TableOID]; t != nil {
			// A single partition's foreign key tells what its table's column refers to, but does not guard it.
			link.Valid = link.Valid && t.root == nil
			t.top().connect(link, byOID[link.ParentOID].top())
		}
	}
	return err
}

// connect records a foreign key. Its parent is nil if that is not one of the application's tables.
func (t *table) connect(link *catalog.Link, parent *table) {
	for i, name := range link.Columns {
		c := t.column(name)
		target := extensionColumn(link.ParentColumns[i])
		if parent != nil {
			target = parent.column(link.ParentColumns[i])
		}
		// A composite self-reference joins its tenant column to itself.
		if target == c {
			continue
		}
		c.parents = append(c.parents, target)
		// A NULL in any other column switches a composite key's check off.
		canBeSkipped := slices.ContainsFunc(link.Columns, func(other string) bool {
			return other != name && !t.column(other).NotNull
		})
		c.guarded = c.guarded || link.Valid && !canBeSkipped
	}
}

// extensionColumn stands for a column of an extension's table, which never migrates.
func extensionColumn(name string) *column {
	owner := &table{Table: &catalog.Table{Name: model.Name{Schema: "an extension's", Rel: "table"}}}
	return &column{Column: &catalog.Column{Name: name}, table: owner, decision: decision{fate: stays}}
}

func (db *database) forgetDecisions() {
	for _, t := range db.tables {
		t.planned = nil
		for _, c := range t.columns {
			c.decision = decision{}
		}
	}
}

// columns returns the columns that match. A partition's are left out, since its parent's stand for
// them.
func (db *database) columns(match func(*column) bool) []*column {
	var found []*column
	for _, t := range db.tables {
		for _, c := range t.columns {
			if !t.Partition && match(c) {
				found = append(found, c)
			}
		}
	}
	return found
}

func (t *table) column(name string) *column {
	for _, c := range t.columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

func (c *column) String() string { return c.table.Dot(c.Name) }

func (c *column) ident() string { return sqltext.Ident(c.Name) }

func (c *column) migrates() bool { return c.fate == migrates }

func (c *column) isUUID() bool { return c.Base == "uuid" }

// canHoldUUID reports whether the type is uuid, or text with room for one.
func (c *column) canHoldUUID() bool { return c.hasRoomForUUIDs() && c.elementType() == c.Base }

// isArray reports whether the type is an array that could hold UUIDs.
func (c *column) isArray() bool { return c.hasRoomForUUIDs() && c.elementType() != c.Base }

// hasRoomForUUIDs reports whether the column, or each of its elements, could hold a UUID.
func (c *column) hasRoomForUUIDs() bool {
	isText := slices.Contains([]string{"text", "character varying", "character"}, c.elementType())
	return c.elementType() == "uuid" || isText && (c.Length == 0 || c.Length >= uuidLength)
}

func (c *column) isJSON() bool {
	return slices.Contains([]string{"json", "jsonb", "json[]", "jsonb[]"}, c.Base)
}

// identifies reports whether c is its table's key: all of the primary key, or the part named id.
func (c *column) identifies() bool {
	primary := c.table.PrimaryKey
	return slices.Contains(primary, c.Name) && (len(primary) == 1 || strings.EqualFold(c.Name, "id"))
}

// ancestors returns every column that c refers to, directly or not. It includes c only in a cycle.
func (c *column) ancestors() []*column {
	found := slices.Clone(c.parents)
	for i := 0; i < len(found); i++ {
		for _, parent := range found[i].parents {
			if !slices.Contains(found, parent) {
				found = append(found, parent)
			}
		}
	}
	return found
}

// lineage returns c's ancestors, and then c.
func (c *column) lineage() []*column { return append(c.ancestors(), c) }

// source returns the column in which c's values start.
func (c *column) source() *column {
	if i := slices.IndexFunc(c.ancestors(), (*column).isSource); i >= 0 {
		return c.ancestors()[i]
	}
	return c
}

// isSource reports whether c's values start in c and not in a column that it refers to. In a cycle
// of foreign keys, the tables' keys count as the source.
func (c *column) isSource() bool {
	for _, ancestor := range c.ancestors() {
		inCycle := slices.Contains(ancestor.ancestors(), c)
		if !inCycle || ancestor.identifies() && !c.identifies() {
			return false
		}
	}
	return true
}
