package model

import (
	"regexp"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Shape says which kind of key an application sees. It is also the suffix of a view schema.
type Shape string

// The two shapes.
const (
	UUID   Shape = "uuid"
	Bigint Shape = "bigint"
)

// Other returns the opposite shape.
func (s Shape) Other() Shape {
	if s == UUID {
		return Bigint
	}
	return UUID
}

const (
	// LegacyColumn is where an old key stays.
	LegacyColumn = convention.LegacyColumn
	// FirstTrigger sorts before users' triggers, which fire in the order of their names.
	FirstTrigger = "!snowkey"
	// LastTrigger sorts after them.
	LastTrigger = "~snowkey"
	// BackfillSetting is on in the session that fills the columns. It also marks a guarded trigger.
	BackfillSetting = "snowkey.backfill"
	// LockClass is the first half of the migration's advisory locks. It spells "snow".
	LockClass = 1936617335
	// OursPattern matches the names of the indexes, constraints and triggers that a migration adds.
	OursPattern = `_snowkey_(new|old|spare|legacy|filled)[0-9]+$|^[!~]snowkey`
)

var ours = regexp.MustCompile(OursPattern)

// IsOurs reports whether a name is one that a migration gives to what it adds.
func IsOurs(name string) bool { return ours.MatchString(name) }

// Name is a relation's schema and name.
type Name struct {
	Schema string
	Rel    string
}

// SQL returns the quoted name.
func (n Name) SQL() string { return sqltext.Ident(n.Schema) + "." + sqltext.Ident(n.Rel) }

// String returns the name as a person would type it.
func (n Name) String() string { return sqltext.Display(n.Schema) + "." + sqltext.Display(n.Rel) }

// Dot returns the name of something inside the relation, as a person would type it.
func (n Name) Dot(part string) string { return n.String() + "." + sqltext.Display(part) }

// Sibling returns another name in the same schema.
func (n Name) Sibling(rel string) Name { return Name{n.Schema, rel} }

// In returns the name of the view that shows the relation in a shape.
func (n Name) In(shape Shape) Name { return Name{n.Schema + "_" + string(shape), n.Rel} }

// Interim returns a name for scaffolding that is unique by its kind and serial number.
func Interim(name, kind string, serial int) string {
	return convention.Interim(name, kind, serial)
}

// KeepsName reports whether the UUID index keeps its name until finalize. A violation is reported
// under the name of the older of two unique indexes, and applications match on that name.
func (x *Index) KeepsName() bool { return x.Unique && !x.Primary }

// BigintTwin returns the name of the bigint column while its table has the UUID shape.
func (c *Column) BigintTwin() string { return Interim(c.Name, "new", c.Num) }

// UUIDTwin returns the name of the UUID column while its table has the bigint shape.
func (c *Column) UUIDTwin() string {
	if c.Legacy {
		return LegacyColumn
	}
	return Interim(c.Name, "old", c.Num)
}

// Twin returns the name of the column's twin while its table has the given shape.
func (c *Column) Twin(shape Shape) string {
	if shape == Bigint {
		return c.UUIDTwin()
	}
	return c.BigintTwin()
}

// Names returns the names of the UUID and the bigint column while their table has the given shape.
func (c *Column) Names(shape Shape) (uuid, bigint string) {
	if shape == Bigint {
		return c.UUIDTwin(), c.Name
	}
	return c.Name, c.BigintTwin()
}

// Names is Column.Names for any column. One that does not migrate has the same name twice.
func (t *Table) Names(column string, shape Shape) (uuid, bigint string) {
	if c := t.Column(column); c != nil {
		return c.Names(shape)
	}
	return column, column
}

// QuoteAll returns each name as SQL.
func QuoteAll(names []Name) []string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = name.SQL()
	}
	return quoted
}
