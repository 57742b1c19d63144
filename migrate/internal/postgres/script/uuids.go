package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// tablesAtOnce is the most tables that one statement reads. It locks each with all its indexes, and a
// small server has about 3,000 lock slots.
const tablesAtOnce = 100

// findUUIDs returns a query for each key and for each loose reference of the tables. Each gives a
// UUID, its spelling, its row's creation time, and whether it is a key.
func findUUIDs(tables []*model.Table, since string) (keys, loose []string) {
	for _, t := range tables {
		for _, c := range t.Columns {
			name, from := ident(c.Name), t.SQL()
			if c.IsArray() {
				from += ", unnest(" + name + ") snowkey_element"
				name, c = "snowkey_element", c.Element()
			}
			isSet := name + " IS NOT NULL"
			if c.Blank {
				isSet = "NOT " + expr.IsBlank(c, name)
			}
			query := fmt.Sprintf("SELECT %s, %s, %s, %t FROM %s WHERE %s",
				expr.AsUUID(c, name), expr.Spelling(c, name), CreationMicros(t, c), c.Owns,
				from, isSet+writtenSince("xmin", since))
			switch {
			case c.Owns:
				keys = append(keys, query)
			case c.Loose:
				loose = append(loose, query)
			}
		}
	}
	return keys, loose
}

func unionAll(queries []string) string { return strings.Join(queries, "\n            UNION ALL ") }

func writtenSince(xmin, since string) string {
	if since == "" {
		return ""
	}
	return " AND age(" + xmin + ") <= (SELECT age(" + sqltext.Literal(since) + "::xid))"
}

// gathers reports whether the plan has too many tables for the map to be made straight from them.
func gathers(p *model.Plan) bool { return len(p.Tables) > tablesAtOnce }

// gather writes the transactions that copy the UUIDs of many tables into one.
func (w *writer) gather(since string) {
	if !gathers(w.plan) {
		return
	}
	w.transaction(func(w *writer) {
		w.Add("DROP TABLE IF EXISTS snowkey.gathered")
		w.Add(`CREATE UNLOGGED TABLE snowkey.gathered (uuid uuid, spelling text COLLATE "C", t float8, own boolean)`)
		w.revokeDefaults(model.Name{Schema: "snowkey", Rel: "gathered"})
		w.handOver()
	})
	for tables := range slices.Chunk(w.plan.Tables, tablesAtOnce) {
		if queries := slices.Concat(findUUIDs(tables, since)); len(queries) > 0 {
			w.Add("INSERT INTO snowkey.gathered " + unionAll(queries))
		}
	}
	w.Add("ANALYZE snowkey.gathered")
}

func (w *writer) dropGathered() {
	if gathers(w.plan) {
		w.Add("DROP TABLE snowkey.gathered")
	}
}

// CreationMicros returns a row's creation time in Unix microseconds, as a float: that of the
// table's time column, or else of its key if that is a UUIDv7. A time with no zone is read as UTC.
func CreationMicros(t *model.Table, key *model.Column) string {
	// Seconds, milliseconds, microseconds or nanoseconds: each is believable only in its own range.
	const fromNumber = "%[1]s::float8 * CASE WHEN %[1]s < 1e11 THEN 1e6::float8 WHEN %[1]s < 1e14 THEN 1e3 " +
		"WHEN %[1]s < 1e17 THEN 1 ELSE 1e-3 END"
	const fromV7 = `CASE WHEN %[1]s::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' ` +
		`THEN ('x' || substr(%[1]s::text, 1, 8) || substr(%[1]s::text, 10, 4))::bit(48)::bigint * 1e3::float8 END`
	micros := "NULL::float8"
	switch {
	case t.TimeIsNumber:
		micros = fmt.Sprintf(fromNumber, ident(t.TimeColumn))
	case t.TimeColumn != "":
		micros = "date_part('epoch', " + ident(t.TimeColumn) + ") * 1e6"
	}
	if key == nil || !key.Owns {
		return micros
	}
	return "coalesce(" + micros + ", " + fmt.Sprintf(fromV7, ident(key.Name)) + ")"
}
