// Package model holds the plan of a migration on MySQL, and the SQL expressions on its columns.
//
// The plan is stored as JSON. The tags are therefore part of the stored format: never change one.
package model

import (
	"slices"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// LegacyColumn is where a migrated row keeps its old key.
const LegacyColumn = convention.LegacyColumn

// Plan says which tables get a twin, and how their columns change.
type Plan struct {
	Choices run.Choices `json:"-"`
	Bits    run.Bits    `json:"-"`
	// Tables come after the tables that they refer to, as far as cycles allow.
	Tables []*Table `json:"tables"`
}

// Table is a table that gets a twin: it has a migrating column, or refers to a table that has one.
type Table struct {
	Name   string `json:"name"`
	Serial int    `json:"serial"`
	Rows   int64  `json:"rows,omitempty"`
	// Group is shared by the tables that refer to each other in a cycle.
	Group      int       `json:"group"`
	Columns    []*Column `json:"columns"`
	PrimaryKey []string  `json:"primary_key"`
	// TimeColumn, if set, holds each row's creation time.
	TimeColumn  string       `json:"time_column,omitempty"`
	ForeignKeys []ForeignKey `json:"foreign_keys,omitempty"`
	// KeyIndexes names the indexes that the server may have made for those.
	KeyIndexes []string `json:"key_indexes,omitempty"`
	// Checks is set on MySQL, whose CREATE TABLE ... LIKE renames them.
	Checks []Check `json:"checks,omitempty"`
	// Fingerprint is a hash of the original's definition. TwinFingerprint is set as Start ends.
	Fingerprint     string `json:"fingerprint,omitempty"`
	TwinFingerprint string `json:"twin_fingerprint,omitempty"`
}

// Column is any column of such a table.
type Column struct {
	Name   string `json:"name"`
	Serial int    `json:"serial"`
	Class  Class  `json:"class"`

	Generated     bool `json:"generated,omitempty"`
	Invisible     bool `json:"invisible,omitempty"`
	AutoIncrement bool `json:"auto_increment,omitempty"`

	// UUIDs is set if the column migrates.
	UUIDs *UUIDs `json:"uuids,omitempty"`
}

// Class groups the types whose values are compared, and read as a time, in one way.
type Class string

// The classes.
const (
	Number    Class = "number"
	DateTime  Class = "datetime"
	Timestamp Class = "timestamp"
	Other     Class = "other"
)

// UUIDs describes the values of a migrating column.
type UUIDs struct {
	Form Form `json:"form"`
	// Type is the column's type with its collation, and Bigint its whole definition in the twin.
	Type      string `json:"type"`
	Collation string `json:"collation,omitempty"`
	Bigint    string `json:"bigint"`
	// Owns is set for a key, whose values start in this table. Loose is set for a reference with no
	// foreign key.
	Owns  bool `json:"owns,omitempty"`
	Loose bool `json:"loose,omitempty"`
	// Legacy is set for the column whose old values stay as legacy_uuid. Cascades is set if a
	// foreign key can change that column, which fires no trigger.
	Legacy   bool `json:"legacy,omitempty"`
	Cascades bool `json:"cascades,omitempty"`
	// Capitals is set for text that is in upper case.
	Capitals      bool `json:"capitals,omitempty"`
	CaseSensitive bool `json:"case_sensitive,omitempty"`
	// Blanks lists the values that stand for no row, and become 0. A 0 becomes the first of them.
	Blanks []Blank `json:"blanks,omitempty"`
}

// Form is how a column stores a UUID.
type Form string

// The forms. Swapped is the order of UUID_TO_BIN(uuid, 1), and Native is MariaDB's type uuid.
const (
	Text     Form = "text"
	Standard Form = "standard"
	Swapped  Form = "swapped"
	Native   Form = "native"
)

// Blank is a value that applications write for no row.
type Blank string

// The blanks.
const (
	Empty   Blank = "empty"
	NilUUID Blank = "nil"
)

// ForeignKey is a foreign key of a table that gets a twin.
type ForeignKey struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	// ParentDatabase is empty for the application's own.
	ParentDatabase string   `json:"parent_database,omitempty"`
	Parent         string   `json:"parent"`
	ParentColumns  []string `json:"parent_columns"`
	// OnDelete and OnUpdate are empty for the server's default.
	OnDelete string `json:"on_delete,omitempty"`
	OnUpdate string `json:"on_update,omitempty"`
	// Late is set for a key in a cycle. The twin gets it only once the rows have been copied.
	Late bool `json:"late,omitempty"`
}

// Check is a check constraint.
type Check struct {
	Name string `json:"name"`
	// Definition is its line in the table's definition.
	Definition string `json:"definition"`
}

// Table returns the table of that name, or nil if it gets no twin.
func (p *Plan) Table(name string) *Table {
	return first(p.Tables, func(t *Table) bool { return t.Name == name })
}

// Groups returns the tables in their order, with those of one cycle together.
func (p *Plan) Groups() [][]*Table {
	var groups [][]*Table
	for i, t := range p.Tables {
		if i == 0 || t.Group != p.Tables[i-1].Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], t)
	}
	return groups
}

// Column returns the column of that name, or nil.
func (t *Table) Column(name string) *Column {
	return first(t.Columns, func(c *Column) bool { return c.Name == name })
}

// Key returns the column whose old values stay as legacy_uuid, or nil.
func (t *Table) Key() *Column {
	return first(t.Migrating(), func(c *Column) bool { return c.UUIDs.Legacy })
}

// Counter returns the AUTO_INCREMENT column, or nil.
func (t *Table) Counter() *Column {
	return first(t.Columns, func(c *Column) bool { return c.AutoIncrement })
}

// Migrating returns the columns that become bigints.
func (t *Table) Migrating() []*Column {
	return Filter(t.Columns, func(c *Column) bool { return c.UUIDs != nil })
}

// Written returns the columns that take a value in an INSERT.
func (t *Table) Written() []*Column {
	return Filter(t.Columns, func(c *Column) bool { return !c.Generated })
}

// Primary returns the columns of the primary key, in its order.
func (t *Table) Primary() []*Column {
	columns := make([]*Column, len(t.PrimaryKey))
	for i, name := range t.PrimaryKey {
		columns[i] = t.Column(name)
	}
	return columns
}

// HasOneCase reports whether a column must keep to one letter case, because rows are found by its text.
func (t *Table) HasOneCase(c *Column) bool {
	return c.UUIDs.CaseSensitive && slices.Contains(t.PrimaryKey, c.Name)
}

// Filter returns the items that match, in a new slice.
func Filter[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}

func first[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}
