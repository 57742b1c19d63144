package trigger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// shortcut pairs all the columns of a usual insert, one with a new key and known references, in one
// statement. PL/pgSQL sets each operator up again in every transaction, so each one adds to a
// trigger's cost. What the shortcut leaves incomplete goes the long way.
//
// A shortcut runs with the owner's rights on the writer's search path, so every function, operator,
// type and collation in it must name pg_catalog. That rules out nullif, IN and IS DISTINCT FROM.
type shortcut struct{ When, SQL, Complete string }

// given says which columns of a pair an insert has set.
type given int

const (
	uuidOnly given = iota
	bigintOnly
	both
)

// shortcuts returns a table's shortcuts, the likeliest first. Of a key's two columns, a default may
// have set the one that the application does not know.
func shortcuts(b expr.Bits, t *model.Table, shape model.Shape, twoWay bool) []shortcut {
	oldApp, newApp := [2]given{uuidOnly, uuidOnly}, [2]given{bigintOnly, bigintOnly}
	oldDefaulted, newDefaulted := [2]given{both, uuidOnly}, [2]given{both, bigintOnly}
	writes := [][2]given{oldApp, newApp, newDefaulted, oldDefaulted}
	switch key := t.Key(); {
	case !twoWay:
		writes = writes[:1]
	case key == nil || !key.HasDefault:
	case shape == model.UUID:
		writes = [][2]given{oldApp, newDefaulted, newApp, oldDefaulted}
	default:
		writes = [][2]given{oldDefaulted, newDefaulted, newApp, oldApp}
	}
	var all []shortcut
	for _, write := range writes {
		if s := newShortcut(b, t, shape, write[0], write[1]); !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}

func newShortcut(b expr.Bits, t *model.Table, shape model.Shape, key, references given) shortcut {
	var when, values, targets, complete []string
	statement := "SELECT "
	own := slices.IndexFunc(t.Columns, func(c *model.Column) bool { return c.Owns })
	for i, c := range t.Columns {
		uuid, bigint := c.Names(shape)
		// Not NEW: in RETURNING, PostgreSQL 18 would take that for the map's row.
		uuid, bigint = "snowkey_row."+ident(uuid), "snowkey_row."+ident(bigint)
		if i != own {
			from, to, value := uuid, bigint, findID(c, uuid)
			if references == bigintOnly {
				from, to, value = bigint, uuid, findUUID(c, bigint)
			}
			when, values, targets = append(when, to+" IS NULL"), append(values, value), append(targets, to)
			complete = append(complete, fmt.Sprintf("(%s IS NOT NULL OR %s IS NULL)", to, from))
			continue
		}
		values, targets, complete = append(values, "true"), append(targets, "snowkey_fresh"), append(complete, "snowkey_fresh")
		const insert = "INSERT INTO snowkey.map VALUES (%s, %s, %s)\n        ON CONFLICT %sDO NOTHING RETURNING "
		switch key {
		case uuidOnly:
			d := newDraw(b) // nothing else draws on its node, so only the UUID can conflict
			id := "CASE WHEN " + d.Usable + "\n            THEN " + d.ID + "\n            ELSE snowkey.next_id() END"
			statement = d.Draw + fmt.Sprintf(insert, uuid+"::pg_catalog.uuid", id, expr.Spelling(c, uuid), "(uuid) ")
			when, values, targets = append(when, uuid+" IS NOT NULL", bigint+" IS NULL"), append(values, "id"), append(targets, bigint)
		case bigintOnly:
			statement = fmt.Sprintf(insert, "pg_catalog.gen_random_uuid()", bigint, "NULL", "")
			when, values, targets = append(when, uuid+" IS NULL", bigint+" IS NOT NULL"), append(values, "uuid"), append(targets, uuid)
		case both:
			statement = fmt.Sprintf(insert, uuid+"::pg_catalog.uuid", bigint, expr.Spelling(c, uuid), "")
			when = append(when, uuid+" IS NOT NULL", bigint+" IS NOT NULL")
		}
	}
	return shortcut{
		When: strings.Join(when, " AND "), Complete: strings.Join(complete, " AND "),
		SQL: statement + strings.Join(values, ", ") + "\n        INTO " + strings.Join(targets, ", "),
	}
}

// findID looks a reference's UUID up in the map. Like findUUID, it leaves a blank to the long way.
func findID(c *model.Column, uuid string) string {
	var tests []string
	if c.Kind == model.TextKind {
		uuid += "::pg_catalog.text"
		tests = append(tests, expr.Op(uuid, "<>", "''"))
	}
	if c.Blank {
		tests = append(tests, expr.Op(uuid, "<>", sqltext.Literal(expr.ZeroUUID)))
	}
	lookup := "(SELECT m.id FROM snowkey.map m WHERE " + expr.Op("m.uuid", "=", uuid+"::pg_catalog.uuid") + ")"
	if tests == nil {
		return lookup
	}
	return "CASE WHEN " + strings.Join(tests, " AND ") + " THEN " + lookup + " END"
}

func findUUID(c *model.Column, id string) string {
	lookup := "(SELECT " + fromMap(c) + " FROM snowkey.map m WHERE " + expr.Op("m.id", "=", id) + ")"
	if !c.Blank {
		return lookup
	}
	return "CASE WHEN " + expr.Op(id, "<>", "0") + " THEN " + lookup + " END"
}

// fromMap gives the UUID of the map's row m as the column keeps it.
func fromMap(c *model.Column) string {
	if c.Kind == model.TextKind {
		return "coalesce(m.spelling, m.uuid::pg_catalog.text)"
	}
	return "m.uuid"
}
