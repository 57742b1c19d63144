package migrate_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

var exportCount = flag.Int("exports", 3, "how many random schemas TestExportMatchesOnline tries")

func (db *database) export(opts migrate.Options) string {
	db.t.Helper()
	sql, err := db.migrator(opts).Export(db.t.Context())
	check(db.t, err)
	return sql
}

// twin makes another database of the same owner.
func (db *database) twin(setup ...string) *database {
	db.t.Helper()
	adminDSN := testdb.Postgres(db.t)
	twin := &database{admin: connect(db.t, adminDSN)}
	name := twin.admin.text("SELECT current_database()")
	twin.admin.exec("ALTER DATABASE " + name + " OWNER TO " + db.text("SELECT current_user"))
	twin.dsn = strings.Replace(db.dsn, "/"+db.text("SELECT current_database()"), "/"+name, 1)
	twin.client = connect(db.t, twin.dsn)
	twin.exec(strings.Join(setup, ";\n"))
	return twin
}

// ours describes what a migration leaves in the schema snowkey.
func (db *database) ours() []string {
	return db.admin.texts(`
		SELECT concat_ws(' ', relname, relkind, relpersistence, relowner::regrole,
			coalesce(relacl, acldefault('r', relowner)))
		FROM pg_class WHERE relnamespace = 'snowkey'::regnamespace
		UNION ALL SELECT concat_ws(' ', proname, proowner::regrole, proacl, prosrc)
		FROM pg_proc WHERE pronamespace = 'snowkey'::regnamespace
		UNION ALL SELECT concat_ws(' ', format, phase, made_schema, ever_finalized) FROM snowkey.migration
		UNION ALL SELECT map::text FROM snowkey.map`)
}

// timeless replaces the IDs that hold the time of their migration, as those of rows from the future do, by their rank.
func (db *database) timeless(lines []string) []string {
	var ranks []string
	for rank, id := range db.admin.texts(`SELECT id FROM snowkey.map
		WHERE id >> 22 > extract(epoch FROM now() - interval '1 hour' - '2024-01-01Z') * 1000 ORDER BY id`) {
		ranks = append(ranks, id, fmt.Sprint("recent ", rank))
	}
	replacer := strings.NewReplacer(ranks...)
	for i, line := range lines {
		lines[i] = replacer.Replace(line)
	}
	return lines
}

// sameAs expects a database to have another's schema, rows and map.
func (db *database) sameAs(online *database) {
	db.t.Helper()
	sameLines(db.t, "the schema", db.schema(), online.schema())
	sameLines(db.t, "the content", db.timeless(db.content().lines()), online.timeless(online.content().lines()))
	sameLines(db.t, "the schema snowkey", db.timeless(db.ours()), online.timeless(online.ours()))
}

func TestExportMatchesOnline(t *testing.T) {
	t.Parallel()
	const anyRandom = "gen_random_uuid()"
	schemas := map[string]string{
		"awkward":    strings.Replace(file(t, "awkward.sql"), "NOT NULL DEFAULT "+anyRandom, "DEFAULT md5('')::uuid", 1),
		"dependents": file(t, "dependents.sql"),
		"partitions": file(t, "partitions.sql"),
		"arrays":     teams,
		"domains": strings.Replace(domains, "(name) VALUES ('a'), ('b')",
			"(id, name) VALUES (md5('a')::uuid, 'a'), (md5('b')::uuid, 'b')", 1),
	}
	for i := range *exportCount {
		seed := *firstSeed + uint64(i)
		sql := strings.Join(randomSchema(seed).sql, ";\n")
		schemas[fmt.Sprint("seed ", seed)] = strings.ReplaceAll(sql, "token uuid DEFAULT "+anyRandom, "token uuid")
	}
	for name, schema := range schemas {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			online := newDatabase(t)
			reader, _ := online.newRole()
			narrow, _ := online.newRole()
			schema = strings.NewReplacer("{reader}", reader, "{narrow}", narrow).Replace(schema)
			online.exec(schema)
			online.do(run)

			offline := online.twin(schema)
			offline.exec(online.export(none))
			offline.sameAs(online)
		})
	}
}
