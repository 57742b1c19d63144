package script

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// CreationMicros returns a row's creation time in Unix microseconds, as a float: that of the
// table's time column, or else of its key if that is a UUIDv7. A time with no zone is read as UTC.
func CreationMicros(t *model.Table, key *model.Column) string {
	micros := "NULL::float8"
	if column := ident(t.TimeColumn); t.TimeIsNumber {
		// Seconds, milliseconds, microseconds or nanoseconds: each is believable only in its own range.
		micros = fmt.Sprintf("%[1]s::float8 * CASE WHEN %[1]s < 1e11 THEN 1e6::float8 WHEN %[1]s < 1e14 THEN 1e3 WHEN %[1]s < 1e17 THEN 1 ELSE 1e-3 END", column)
	} else if t.TimeColumn != "" {
		micros = "date_part('epoch', " + column + ") * 1e6"
	}
	if key == nil || !key.Owns {
		return micros
	}
	return fmt.Sprintf(`coalesce(%s, CASE WHEN %[2]s::text COLLATE "C" ~ '^[[:xdigit:]]{8}-[[:xdigit:]]{4}-7...-[89abAB]' `+
		`THEN ('x' || substr(%[2]s::text, 1, 8) || substr(%[2]s::text, 10, 4))::bit(48)::bigint * 1e3::float8 END)`, micros, ident(key.Name))
}

// seeding is what the seed template needs.
type seeding struct {
	// First makes the map. Distinct takes it that no two rows have one key, and Few that few rows match.
	First, Distinct, Few bool
	// Keys and Loose are queries for a UUID, its spelling, its row's creation time, and whether it is a key.
	Keys, Loose                  string
	Slot, ID, SlotOfID, IsSeeded string
	// Mark is true of every row, and notes the progress at some.
	Mark string
}

// PostgreSQL does not say how far a query has come, but others can see its locks. So the making of
// the map takes so many advisory ones as it goes, numbered from just above markBase.
const marks, markBase = 32, 100

// SeededSQL gives the share of MakeMap that the backend $1 has done. Its sort takes about a fifth
// of the time, and the rows, which the marks count, a half.
func SeededSQL() string {
	return fmt.Sprintf(`SELECT coalesce(0.2 + 0.5 * (max(objid::bigint) - %d) / %d, 0)::float8 FROM pg_locks
		WHERE locktype = 'advisory' AND pid = $1 AND classid = %d AND objid > %[1]d`, markBase, marks, model.LockClass)
}

func mark(p *model.Plan) string {
	var rows int64
	for _, t := range p.Tables {
		if key := t.Key(); key != nil && key.Owns {
			rows += t.Rows
		}
	}
	return fmt.Sprintf("n %% %d > 0 OR pg_try_advisory_xact_lock_shared(%d, %d + least(n / %[1]d, %[4]d)::int) IS NOT NULL",
		max(rows/marks, 1), model.LockClass, markBase, marks)
}

// MakeMap returns the statements that make the map, with an ID for every key and every loose
// reference, and index it once it is full. With distinct they save a sort, and fail with a unique
// violation if two rows have the same UUID as their key.
func MakeMap(p *model.Plan, distinct bool) ([]string, error) {
	s := newSeeding(p, "")
	s.First, s.Distinct, s.Mark = true, distinct, mark(p)
	fill, err := sqltext.Render(templates, "seed", s)
	return []string{
		// With stale statistics, the planner could scan the keys once for each loose reference.
		"SET LOCAL enable_nestloop = off",
		fill,
		"ALTER TABLE snowkey.map ALTER id SET NOT NULL, ADD PRIMARY KEY (uuid) INCLUDE (id), ADD UNIQUE (id)",
		"COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.'",
	}, err
}

// UpdateMap returns the statements that correct the map's spellings, and give an ID to every key and
// loose reference that has none. With since, a transaction ID, they skip the rows that earlier
// transactions wrote. Live says that the triggers are on.
func UpdateMap(p *model.Plan, since string, live bool) ([]string, error) {
	fill, err := sqltext.Render(templates, "seed", newSeeding(p, since))
	return append(respell(p, since, live), fill), err
}

func writtenSince(xmin, since string) string {
	if since == "" {
		return ""
	}
	return " AND age(" + xmin + ") <= (SELECT age(" + sqltext.Literal(since) + "::xid))"
}

func newSeeding(p *model.Plan, since string) seeding {
	var keys, loose []string
	for _, t := range p.Tables {
		for _, c := range t.Columns {
			name := ident(c.Name)
			where := name + " IS NOT NULL"
			if c.Blank {
				where = "NOT " + expr.IsBlank(c, name)
			}
			where += writtenSince("xmin", since)
			source := fmt.Sprintf("SELECT %s, %s, %s, %t FROM %s WHERE %s", expr.AsUUID(c, name), expr.Spelling(c, name), CreationMicros(t, c), c.Owns, t.SQL(), where)
			if c.Owns {
				keys = append(keys, source)
			} else if c.Loose {
				loose = append(loose, source)
			}
		}
	}
	const union = "\n            UNION ALL "
	b := expr.Bits(p.Bits)
	clamped := fmt.Sprintf("greatest(CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END, %d)", b.EpochMicros)
	return seeding{
		Few: since != "", Loose: strings.Join(loose, union),
		Keys: cmp.Or(strings.Join(keys, union), `SELECT NULL::uuid, NULL::text COLLATE "C", NULL::float8, false WHERE false`),
		Slot: b.Slot(clamped), ID: b.ID("slot", b.SeedNode()), SlotOfID: b.SlotOf("id"), IsSeeded: b.HasNode("id", b.SeedNode()),
	}
}

// respell returns a statement for each text key, which corrects the map where the key was spelt anew
// with no trigger watching. With live it locks the rows, so that a writer's newer spelling is not undone.
func respell(p *model.Plan, since string, live bool) []string {
	var sql []string
	for _, t := range p.Tables {
		for _, c := range t.TextKeys() {
			key := "stored." + ident(c.Name)
			rows := fmt.Sprintf("SELECT m.id, %[1]s FROM %[2]s stored JOIN snowkey.map m ON m.uuid = %[3]s WHERE m.spelling IS DISTINCT FROM %[1]s%[4]s",
				expr.Spelling(c, key), t.SQL(), expr.AsUUID(c, key), writtenSince("stored.xmin", since))
			if live {
				rows += " FOR KEY SHARE OF stored"
			}
			sql = append(sql, "UPDATE snowkey.map SET spelling = stale.spelling FROM ("+rows+") stale (id, spelling) WHERE map.id = stale.id")
		}
	}
	return sql
}
