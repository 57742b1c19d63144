package conformance_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate"
)

// schema describes an application's tables, for every kind of server.
type schema struct{ tables []*table }

// table has these columns besides its keys: tag, which is unique and names a row in the record; n;
// created_at; and updated_at, which the server keeps.
type table struct {
	name    string
	columns []*column
	primary []string
	links   []*link
}

type column struct {
	name     string
	kind     kind
	nullable bool
}

type kind int

const (
	migrating kind = iota // a UUID that becomes an ID
	staying               // a UUID that does not
	number
	counter
	created
	updated
)

// link refers to the primary key of a parent.
type link struct {
	name               string
	child, parent      *table
	columns            []string
	onDelete, onUpdate action
	// A loose link has no foreign key. A checked one is named in a check, so MySQL lets no foreign key update it.
	nullable, unique, loose, checked bool
}

type action string

const (
	cascade  action = "CASCADE"
	setNull  action = "SET NULL"
	restrict action = "RESTRICT"
	noAction action = "NO ACTION"
)

// add makes a table with no primary key yet.
func (s *schema) add(name string) *table {
	t := &table{name: name, columns: []*column{
		{name: "tag", kind: number}, {name: "n", kind: number},
		{name: "created_at", kind: created}, {name: "updated_at", kind: updated},
	}}
	s.tables = append(s.tables, t)
	return t
}

// withID adds the column id to the primary key.
func (t *table) withID(k kind) *table {
	t.columns, t.primary = append(t.columns, &column{name: "id", kind: k}), append(t.primary, "id")
	return t
}

// refer adds a link, with a column for each of the parent's primary key.
func (t *table) refer(name string, parent *table, l link) *table {
	l.name, l.child, l.parent = name, t, parent
	for _, part := range parent.primary {
		c := &column{name: name + "_" + part, kind: parent.column(part).kind, nullable: l.nullable}
		if c.kind == counter {
			c.kind = number
		}
		t.columns, l.columns = append(t.columns, c), append(l.columns, c.name)
	}
	t.links = append(t.links, &l)
	return t
}

// under adds a link whose columns are a part of the primary key.
func (t *table) under(name string, parent *table, l link) *table {
	t.refer(name, parent, l)
	t.primary = append(t.primary, t.links[len(t.links)-1].columns...)
	return t
}

// column returns the column of that name, or nil.
func (t *table) column(name string) *column {
	if i := slices.IndexFunc(t.columns, func(c *column) bool { return c.name == name }); i >= 0 {
		return t.columns[i]
	}
	return nil
}

func (t *table) hasID(k kind) bool { return t.column("id") != nil && t.column("id").kind == k }

func (t *table) columnNames() []string {
	return each(t.columns, func(c *column) string { return c.name })
}

// uniques returns the sets of columns in which no two rows may agree, besides tag.
func (t *table) uniques() [][]string {
	sets := [][]string{t.primary}
	for _, l := range t.links {
		if l.unique {
			sets = append(sets, l.columns)
		}
	}
	return sets
}

// foreignKeysTo returns the links that make the server look after a table's children.
func (s *schema) foreignKeysTo(parent *table) []*link {
	var links []*link
	for _, t := range s.tables {
		links = append(links, filter(t.links, func(l *link) bool { return l.parent == parent && !l.loose })...)
	}
	return links
}

func list(names []string) string { return strings.Join(names, ", ") }

// definitions returns the statements that make the tables, given a server's types.
func (s *schema) definitions(types map[kind]string) []string {
	var tables, afterwards []string
	for i, t := range s.tables {
		parts := each(t.columns, func(c *column) string {
			return c.name + " " + types[c.kind] + map[bool]string{false: " NOT NULL"}[c.nullable]
		})
		parts = append(parts, "PRIMARY KEY ("+list(t.primary)+")", "UNIQUE (tag)")
		for _, l := range t.links {
			if l.unique {
				parts = append(parts, "UNIQUE ("+list(l.columns)+")")
			}
			if l.checked {
				parts = append(parts, "CHECK ("+l.columns[0]+" IS NULL OR n >= 0)")
			}
			key := fmt.Sprintf("CONSTRAINT %s_%s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s",
				t.name, l.name, list(l.columns), l.parent.name, list(l.parent.primary), l.onDelete, l.onUpdate)
			switch {
			case l.loose:
			case slices.Index(s.tables, l.parent) > i:
				afterwards = append(afterwards, "ALTER TABLE "+t.name+" ADD "+key)
			default:
				parts = append(parts, key)
			}
		}
		tables = append(tables, "CREATE TABLE "+t.name+" (\n  "+strings.Join(parts, ",\n  ")+")")
	}
	return append(tables, afterwards...)
}

// decisions returns the options that say what no foreign key does.
func (s *schema) decisions() (opts migrate.Options) {
	for _, t := range s.tables {
		if t.hasID(staying) {
			opts.Skip = append(opts.Skip, t.name)
		}
		for _, l := range t.links {
			if l.loose {
				opts.Refs = append(opts.Refs, t.name+"."+l.columns[0])
			}
		}
	}
	return opts
}

var owned = link{onDelete: cascade, onUpdate: cascade}

// staff has one table that migrates, and one that stays.
func staff() *schema {
	s := &schema{}
	countries := s.add("countries").withID(number)
	users := s.add("users").withID(migrating)
	users.refer("country", countries, link{onDelete: restrict, onUpdate: cascade, nullable: true})
	users.refer("manager", users, link{onDelete: setNull, onUpdate: noAction, nullable: true})
	return s
}

// smallShop adds a child with a counter.
func smallShop() *schema {
	s := staff()
	s.add("events").withID(counter).refer("user", s.tables[1], owned)
	return s
}

// shop adds a cascading tree, a join table and a loose reference.
func shop() *schema {
	s := smallShop()
	users, events := s.tables[1], s.tables[2]
	posts := s.add("posts").withID(migrating).refer("author", users, owned)
	posts.refer("parent", posts, link{onDelete: cascade, onUpdate: restrict, nullable: true, checked: true})
	posts.refer("editor", users, link{onDelete: restrict, onUpdate: cascade, nullable: true})
	s.add("likes").under("user", users, owned).under("post", posts, owned)
	events.refer("subject", posts, link{loose: true, nullable: true})
	return s
}
