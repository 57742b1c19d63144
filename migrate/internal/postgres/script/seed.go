package script

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
)

// seeding is what the seed template needs.
type seeding struct {
	// First makes the map. Distinct takes it that no two rows have one key, and Few that few rows match.
	First, Distinct, Few bool
	// Keys and Loose are queries for a UUID, its spelling, its row's creation time, and whether it is a key.
	Keys, Loose                  string
	Slot, ID, SlotOfID, IsSeeded string
	// ForgottenID is a query for the highest seeded ID that the map may have lost.
	ForgottenID string
	// Mark is true of every row, and notes the progress at some.
	Mark string
}

func newSeeding(p *model.Plan, since string) seeding {
	const noKeys = `SELECT NULL::uuid, NULL::text COLLATE "C", NULL::float8, false WHERE false`
	keys, loose := findUUIDs(p.Tables, since)
	if gathers(p) {
		keys = []string{"SELECT * FROM snowkey.gathered WHERE own"}
		loose = []string{"SELECT * FROM snowkey.gathered WHERE NOT own"}
	}
	b := expr.Bits(p.Bits)
	notInFuture := "CASE WHEN t IS NOT NULL THEN least(t, date_part('epoch', now()) * 1e6) END"
	return seeding{
		Few:      since != "",
		Keys:     cmp.Or(unionAll(keys), noKeys),
		Loose:    unionAll(loose),
		Slot:     b.Slot(fmt.Sprintf("greatest(%s, %d)", notInFuture, b.EpochMicros)),
		ID:       b.ID("slot", b.SeedNode()),
		SlotOfID: b.SlotOf("id"),
		IsSeeded: b.HasNode("id", b.SeedNode()),

		ForgottenID: state.ForgottenIDSQL,
	}
}

// MakeMap returns the transactions that make the map, with an ID for every key and every loose
// reference, and index it once it is full. With distinct they save a sort, and fail with a unique
// violation if two rows have the same UUID as their key.
func MakeMap(p *model.Plan, distinct bool) ([]string, error) {
	s := newSeeding(p, "")
	s.First, s.Distinct, s.Mark = true, distinct, mark(p)
	w := &writer{plan: p}
	w.gather("")
	w.transaction(func(w *writer) {
		// With stale statistics, the planner could scan the keys once for each loose reference.
		w.Add("SET LOCAL enable_nestloop = off")
		w.Try(sqltext.Render(templates, "seed", s))
		w.Add("ALTER TABLE snowkey.map ALTER id SET NOT NULL, ADD PRIMARY KEY (uuid) INCLUDE (id), ADD UNIQUE (id)")
		w.Add("COMMENT ON TABLE snowkey.map IS 'The ID of each UUID that snowkey migrate has seen.'")
		w.handOver()
	})
	w.dropGathered()
	return w.Result()
}

// UpdateMap returns the transactions that correct the map's spellings, and give an ID to every key
// and loose reference that has none. With since, a transaction ID, they skip the rows that earlier
// transactions wrote. Live says that the triggers are on.
func UpdateMap(p *model.Plan, since string, live bool) ([]string, error) {
	w := &writer{plan: p}
	for _, t := range p.Tables {
		for _, c := range t.TextKeys() {
			w.respell(t, c, since, live)
		}
	}
	w.gather(since)
	w.Try(sqltext.Render(templates, "seed", newSeeding(p, since)))
	w.dropGathered()
	return w.Result()
}

// transaction writes statements as one text, for a step that runs each text in a transaction of its own.
func (w *writer) transaction(writeSQL func(*writer)) {
	inner := &writer{plan: w.plan}
	writeSQL(inner)
	sql, err := inner.Result()
	w.Try(strings.Join(sql, ";\n"), err)
}

// respell corrects the map where a text key was spelt anew with no trigger watching. With live it
// locks the rows, so that a writer's newer spelling is not undone.
func (w *writer) respell(t *model.Table, c *model.Column, since string, live bool) {
	key := "stored." + ident(c.Name)
	w.Try(sqltext.Render(templates, "respell", struct {
		Table                    model.Name
		UUID, Spelling, IfRecent string
		Live                     bool
	}{t.Name, expr.AsUUID(c, key), expr.Spelling(c, key), writtenSince("stored.xmin", since), live}))
}

// PostgreSQL does not say how far a query has come, but others can see its locks. So the making of
// the map takes this many advisory locks as it goes, numbered from just above markBase.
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
	rowsPerMark := max(rows/marks, 1)
	number := fmt.Sprintf("%d + least(n / %d, %d)::int", markBase, rowsPerMark, marks)
	return fmt.Sprintf("n %% %d > 0 OR pg_try_advisory_xact_lock_shared(%d, %s) IS NOT NULL",
		rowsPerMark, model.LockClass, number)
}
