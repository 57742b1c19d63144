package migrate_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate"
)

var (
	schemaCount = flag.Int("schemas", 12, "how many random schemas TestRandomSchemas migrates")
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first of them")
)

func TestRandomSchemas(t *testing.T) {
	t.Parallel()
	for i := range *schemaCount {
		seed := *firstSeed + uint64(i)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := randomSchema(seed)
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(strings.Join(s.sql, ";\n"))
				}
			})
			db := newDatabase(t, s.sql...)
			was := db.remember()
			db.do(start)
			if s.chance(2) {
				db.do(cutover)
			} else {
				db.stopAfter(s.IntN(20), none, cutover)
			}
			opts := []migrate.Options{none, db.inPieces(none)}[seed%2]
			db.doWith(opts, []step{rollback, purge}[s.IntN(2)])
			was.restored()
			db.doWith(opts, run)
			was.carriedOver()
			for _, c := range s.moving {
				db.want(fmt.Sprintf("SELECT pg_typeof((SELECT %s FROM %s LIMIT 1))", c[1], c[0]), "bigint")
			}
			for _, c := range s.arrays {
				db.want(fmt.Sprintf("SELECT pg_typeof((SELECT %s FROM %s LIMIT 1))", c[1], c[0]), "bigint[]")
			}
		})
	}
}

// generator writes a schema, with rows, out of the shapes that real ones have.
type generator struct {
	*rand.Rand
	sql    []string
	tables []*randomTable
	moving [][2]string // the table and name of each column that must become a bigint
	arrays [][2]string // the same for bigint[]
	names  int
}

type randomTable struct {
	name, key, keyType string // key is empty if the table has no UUID key
}

const rowsEach = 30

func (g *generator) chance(oneIn int) bool { return g.IntN(oneIn) == 0 }

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) add(format string, args ...any) {
	g.sql = append(g.sql, fmt.Sprintf(format, args...))
}

// name returns a new quoted name: plain, awkward, or of 63 bytes that differ only at the end.
func (g *generator) name() string {
	g.names++
	stem := g.pick("thing", "Mixed Case", `q"uo'te`, "$snowkey$", "%s.%I", `back\slash`, "표", strings.Repeat("x", 60))
	return pgx.Identifier{fmt.Sprintf("%s%03d", stem, g.names)}.Sanitize()
}

// value returns the key of the table's row number n.
func (t *randomTable) value(n string) string {
	value := fmt.Sprintf("md5('%x' || (%s))::uuid", t.name, n)
	if t.keyType == "text" {
		return "upper(" + value + "::text)"
	}
	return value
}

func randomSchema(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.add(`CREATE SCHEMA "Other"`)
	g.add("CREATE DOMAIN uuid_any AS uuid; CREATE DOMAIN uuid_key AS uuid_any; CREATE DOMAIN text_key AS varchar(36)")
	for i := range 2 + g.IntN(4) {
		g.table(i == 0)
	}
	for _, t := range g.tables {
		for range g.IntN(4) {
			g.reference(t)
		}
		if g.chance(3) {
			g.array(t)
		}
	}
	if g.chance(2) {
		g.joinTable()
	}
	if seed%3 == 0 {
		g.partitionedTable()
	}
	return g
}

func (g *generator) keyed() *randomTable {
	for {
		if t := g.tables[g.IntN(len(g.tables))]; t.key != "" {
			return t
		}
	}
}

func (g *generator) table(mustHaveKey bool) {
	t := &randomTable{
		name:    g.pick("public.", `"Other".`) + g.name(),
		keyType: g.pick("uuid", "uuid", "text", "varchar(36)", "char(36)", "uuid_key", "text_key"),
	}
	g.add("CREATE TABLE %s AS SELECT n, %s FROM generate_series(1, %d) n", t.name, g.pick(
		"nullif(timestamptz '2023-12-20Z' + n * interval '1 day', '2023-12-25Z') AS created_at",
		`timestamp '2025-01-01' AS "createdAt"`,
		"1735689600000 - n AS created_date", "'no time'::text AS note"), rowsEach)
	switch {
	case mustHaveKey || !g.chance(4):
		t.key = g.pick("id", `"select"`, g.name())
		value, shared := t.value("n"), ""
		if !mustHaveKey && g.chance(5) { // a key that is also a foreign key
			parent := g.keyed()
			t.keyType, value, shared = parent.keyType, parent.value("n"), " REFERENCES "+parent.name
			defer func() { t.key = "" }()
		}
		g.add(`ALTER TABLE %[1]s ADD %[2]s %[3]s%[5]s; UPDATE %[1]s SET %[2]s = %[4]s;
			ALTER TABLE %[1]s ADD PRIMARY KEY (%[2]s)`, t.name, t.key, t.keyType, value, shared)
		if g.chance(2) {
			g.add("ALTER TABLE %s ALTER %s SET DEFAULT gen_random_uuid()", t.name, t.key)
		}
		g.moving = append(g.moving, [2]string{t.name, t.key})
	case g.chance(2):
		g.add("ALTER TABLE %s ADD id serial PRIMARY KEY", t.name)
	}
	if g.chance(3) {
		g.add("ALTER TABLE %s ADD token uuid DEFAULT gen_random_uuid() UNIQUE", t.name)
	}
	if g.chance(3) {
		g.add(`CREATE OR REPLACE FUNCTION bump() RETURNS trigger LANGUAGE plpgsql
			AS 'BEGIN NEW.n = NEW.n + 1000; RETURN NEW; END';
			CREATE TRIGGER bump BEFORE UPDATE ON %s FOR EACH ROW WHEN (current_setting('application_name') <> '')
				EXECUTE FUNCTION bump()`, t.name)
	}
	g.tables = append(g.tables, t)
}

func (g *generator) reference(t *randomTable) {
	parent, column := g.keyed(), g.name()
	value, kind := parent.value(fmt.Sprintf("1 + (n * %d) %% %d", 1+g.IntN(9), rowsEach)), g.IntN(4)
	if kind == 0 { // polymorphic, with a deleted row
		other := g.keyed()
		value = fmt.Sprintf("CASE WHEN n = 1 THEN %s::uuid WHEN n %% 2 = 0 THEN %s::uuid ELSE %s::uuid END",
			parent.value("999"), value, other.value("n"))
	}
	nullable := g.chance(2)
	if nullable {
		value = "CASE WHEN n % 7 <> 0 THEN " + value + " END"
	}
	g.add("ALTER TABLE %[1]s ADD %[2]s %[3]s; UPDATE %[1]s SET %[2]s = %[4]s", t.name, column, parent.keyType, value)
	if !nullable {
		g.add("ALTER TABLE %s ALTER %s SET NOT NULL", t.name, column)
	}
	g.moving = append(g.moving, [2]string{t.name, column})
	if kind >= 2 {
		g.add("ALTER TABLE %s ADD FOREIGN KEY (%s) REFERENCES %s %s", t.name, column, parent.name,
			g.pick("", "ON DELETE CASCADE", "MATCH FULL ON UPDATE CASCADE ON DELETE SET NULL", "DEFERRABLE", "NOT VALID"))
		if g.chance(2) {
			view := g.pick("public.", `"Other".`) + g.name()
			g.add(`CREATE %s %s AS SELECT p.%[3]s AS key, p.n, count(c.%[4]s) FROM %s p LEFT JOIN %s c ON c.%[4]s = p.%[3]s
				GROUP BY p.%[3]s`,
				g.pick("VIEW", "MATERIALIZED VIEW"), view, parent.key, column, parent.name, t.name)
			g.add("CREATE VIEW %s AS SELECT key FROM %s WHERE count > 0", g.name(), view)
			g.moving = append(g.moving, [2]string{view, "key"})
		}
	}
	for range g.IntN(3) {
		g.add(g.pick(
			"CREATE INDEX ON %[1]s (%[2]s)", "CREATE INDEX ON %[1]s (n DESC) INCLUDE (%[2]s) WHERE %[2]s IS NOT NULL",
			"CREATE UNIQUE INDEX ON %[1]s (%[2]s, (n + 1))", "ALTER TABLE %[1]s ADD UNIQUE (n, %[2]s)",
			"ALTER TABLE %[1]s ADD CHECK (%[2]s IS NOT NULL OR n > 0)", "COMMENT ON COLUMN %[1]s.%[2]s IS 'a reference'",
			"GRANT UPDATE (%[2]s) ON %[1]s TO PUBLIC",
			"ALTER TABLE %[1]s ENABLE ROW LEVEL SECURITY; CREATE POLICY "+
				strings.ReplaceAll(g.name(), "%", "%%")+" ON %[1]s USING (%[2]s IS NOT NULL)",
		), t.name, column)
	}
}

// array adds an array of keys, with NULLs, empty arrays and a key of a deleted row.
func (g *generator) array(t *randomTable) {
	parent, column := g.keyed(), g.name()
	keys := fmt.Sprintf("ARRAY[%s, NULL, %s]", parent.value("n + 1"), parent.value("n"))
	g.add("ALTER TABLE %s ADD %s %s[] %s", t.name, column, parent.keyType, g.pick("", "DEFAULT '{}'"))
	g.add("UPDATE %s SET %s = CASE n %% 7 WHEN 0 THEN NULL WHEN 1 THEN '{}' ELSE %s END", t.name, column, keys)
	if g.chance(2) {
		g.add("CREATE INDEX ON %s USING gin (%s)", t.name, column)
	}
	g.arrays = append(g.arrays, [2]string{t.name, column})
}

// joinTable adds a table with a composite key, and one with a composite foreign key to it.
func (g *generator) joinTable() {
	a, b, join, child := g.keyed(), g.keyed(), g.name(), g.name()
	g.add("CREATE TABLE %s (a %s REFERENCES %s, b %s %s, PRIMARY KEY (a, b))", join, a.keyType, a.name, b.keyType,
		g.pick("", "REFERENCES "+b.name))
	g.add("INSERT INTO %s SELECT %s, %s FROM generate_series(1, %d) n", join, a.value("n"), b.value("1 + n / 3"), rowsEach)
	g.add(`CREATE TABLE %[1]s AS SELECT b AS y, a AS x FROM %[2]s;
		ALTER TABLE %[1]s ADD FOREIGN KEY (x, y) REFERENCES %[2]s`, child, join)
	g.moving = append(g.moving, [2]string{join, "a"}, [2]string{join, "b"}, [2]string{child, "x"}, [2]string{child, "y"})
}
