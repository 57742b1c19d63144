// Package model describes a migration: the columns that move and everything that hangs on them.
//
// This is the working model, which is free to change; package state decides how it is stored. Only
// the names that names.go makes are fixed, because they stand in users' schemas.
package model

import (
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Plan is what a survey of the database found.
type Plan struct {
	Choices     run.Choices
	Bits        run.Bits
	Tables      []*Table
	Domains     Domains
	SchemaUsers map[string][]Grant
	// Settled lists the columns that could hold keys and are known not to matter.
	Settled []string
	// OwnSchemas lists the view schemas that the migration makes, and so may drop.
	OwnSchemas []string
	Dependents
	Fingerprint Fingerprint
	// Stamps holds a hash of each object that a swap touches, from the time when that swap began.
	Stamps map[string]string
	// Earlier lists the tables of the migrations that were finalized before this one.
	Earlier []Migrated
	// Owner, if set, is the role that is to own what the migration makes, in place of the connected one.
	// Each command finds it afresh.
	Owner string
	// Functions are found afresh too.
	Functions []*Function
}

// Table is a table with at least one migrating column.
type Table struct {
	Name
	Serial     int
	Owner      string
	AllColumns []string
	Columns    []*Column
	Grants     []Grant
	// OwnerRights is set where an invoker's view would shut out roles that may read only some columns.
	OwnerRights bool
	// ViewDefaults holds, by column, the defaults that the table's views must repeat.
	ViewDefaults map[string]string
	// TimeColumn orders the old rows. It is empty if the table has no creation time.
	TimeColumn   string
	TimeIsNumber bool
	// LegacyKey names the unique constraint on legacy_uuid.
	LegacyKey string
	// BeforeTriggers is set if a user's trigger can change a row after ours has paired its columns.
	BeforeTriggers bool
	Rows           int64
	// OtherUniques are the unique indexes with no migrating column, which the sync trigger consults.
	OtherUniques []*Index
	TableDependents
	// Partitioned is set on a partitioned table. Partitions names those that it had when the plan was made.
	Partitioned bool
	Partitions  []Name
	// Family is as it was last read, and is not stored.
	Family Family
}

// Column is a column that turns from UUID to bigint.
type Column struct {
	Name string
	Num  int
	Type string
	Kind Kind
	// Domain is set if Type is a domain, or an array of one.
	Domain bool
	// Owns marks a key whose values start here, and Legacy one that stays as legacy_uuid.
	Owns   bool
	Legacy bool
	// Loose marks a reference that no valid foreign key guards, so it may hold UUIDs of no row.
	Loose bool
	// Blank pairs the empty string and the all-zero UUID with 0, which is no ID.
	Blank   bool
	NotNull bool
	// HasDefault marks a random default or, on an array, an empty one.
	HasDefault bool
	// These three describe the NOT NULL constraint, which is an object of its own from PostgreSQL 18 on.
	NotNullName      string
	NotNullNoInherit bool
	NotNullComment   string

	Comment string
	Grants  []Grant
	// Settings are clauses of ALTER COLUMN, such as a statistics target.
	Settings []string
}

// Grant is one privilege of one role.
type Grant struct {
	Role      string // quoted, or PUBLIC
	Privilege string
	Column    string
	Grantable bool
}

// Table returns the migrating table of that name, or nil.
func (p *Plan) Table(name Name) *Table {
	return first(p.Tables, func(t *Table) bool { return t.Name == name })
}

// Column returns the migrating column of that name, or nil.
func (t *Table) Column(name string) *Column {
	if t == nil {
		return nil
	}
	return first(t.Columns, func(c *Column) bool { return c.Name == name })
}

// Key returns the column that stays as legacy_uuid, or nil.
func (t *Table) Key() *Column {
	return first(t.Columns, func(c *Column) bool { return c.Legacy })
}

// PrimaryKey returns the primary key if it holds a migrating column, or nil.
func (t *Table) PrimaryKey() *Index {
	return first(t.Indexes, func(x *Index) bool { return x.Primary })
}

func first[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// TextKeys returns the table's keys that are kept as text, whose spelling the map must follow.
func (t *Table) TextKeys() []*Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *Column) bool { return !c.Owns || c.Kind != TextKind })
}
