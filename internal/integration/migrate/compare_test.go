package migrate_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// schema describes everything outside the schema snowkey, a fact a line.
func (db *database) schema() []string {
	db.t.Helper()
	return db.admin.texts(file(db.t, "describe.sql"))
}

var casts = regexp.MustCompile(`::(text|bpchar|uuid)(_ref)?(\[\])?|::(bigint|character varying)\[\]|[()]`)

// structure is the part of a schema that a migration must not change.
func structure(schema []string) []string {
	var lines []string
	for _, line := range schema {
		if !strings.HasPrefix(line, "type ") && !strings.Contains(line, "legacy_uuid") {
			lines = append(lines, casts.ReplaceAllString(line, ""))
		}
	}
	return lines
}

func sameLines(t testing.TB, what string, got, want []string) {
	t.Helper()
	counts := map[string]int{}
	for _, line := range got {
		counts[line]++
	}
	for _, line := range want {
		counts[line]--
	}
	var diff []string
	for line, n := range counts {
		if n > 0 {
			diff = append(diff, line+"  (unexpected)")
		} else if n < 0 {
			diff = append(diff, line+"  (missing)")
		}
	}
	if slices.Sort(diff); len(diff) > 0 {
		t.Fatalf("%s differs in %d lines:\n%s", what, len(diff), strings.Join(diff[:min(len(diff), 20)], "\n"))
	}
}

// content is every row of every table and view.
type content map[string][]map[string]json.RawMessage

func (db *database) content() content {
	db.t.Helper()
	all := content{}
	for _, name := range db.admin.texts(`SELECT c.oid::regclass FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'v', 'm') AND relispopulated AND nspname !~ '^pg_'
			AND nspname NOT IN ('information_schema', 'snowkey')`) {
		var rows []map[string]json.RawMessage
		text := db.admin.text("SELECT coalesce(json_agg(whole), '[]') FROM " + name + " whole")
		check(db.t, json.Unmarshal([]byte(text), &rows))
		all[name] = rows
	}
	return all
}

func (c content) lines() []string {
	var lines []string
	for name, rows := range c {
		for _, row := range rows {
			var fields []string
			for column, value := range row {
				fields = append(fields, column+"="+strings.ToLower(string(value)))
			}
			slices.Sort(fields)
			lines = append(lines, name+" "+strings.Join(fields, " "))
		}
	}
	return lines
}

var anID = regexp.MustCompile(`[0-9]+`)

// asUUIDs turns the IDs of a finalized database back into UUIDs, in the columns that held UUIDs
// before. It follows the rows' own legacy_uuid, and the map only for UUIDs of no row. If that gives
// the old content, then every join gives the old rows.
func (db *database) asUUIDs(before []string) content {
	db.t.Helper()
	uuids := map[string]string{}
	for _, pair := range db.admin.texts(`SELECT id || ' "' || uuid || '"' FROM snowkey.map`) {
		id, uuid, _ := strings.Cut(pair, " ")
		uuids[id] = uuid
	}
	for _, query := range db.admin.texts(`SELECT format('SELECT %I || '' "'' || lower(legacy_uuid::text) || ''"''
		FROM %s WHERE legacy_uuid IS NOT NULL', key.attname, conrelid::regclass)
		FROM pg_constraint JOIN pg_attribute key ON key.attrelid = conrelid AND key.attnum = ANY (conkey)
			AND (cardinality(conkey) = 1 OR key.attname = 'id')
		WHERE contype = 'p' AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = conrelid AND attname = 'legacy_uuid')`) {
		for _, pair := range db.admin.texts(query) {
			if id, uuid, _ := strings.Cut(pair, " "); uuids[id] != uuid {
				db.t.Fatalf("the row with ID %s has the legacy_uuid %s, and the map says %s", id, uuid, uuids[id])
			}
		}
	}
	// The names of the tests' domains begin like those of their types.
	wasUUID := regexp.MustCompile(`^\d+ (uuid|text|character)`)
	all := db.content()
	for name, rows := range all {
		for _, column := range db.admin.texts(`SELECT attname FROM pg_attribute
			WHERE attrelid = $n$` + name + `$n$::regclass AND atttypid IN ('int8'::regtype, 'int8[]'::regtype)`) {
			if !slices.ContainsFunc(before, func(line string) bool {
				rest, found := strings.CutPrefix(line, "type "+name+" "+column+" ")
				return found && wasUUID.MatchString(rest)
			}) {
				continue
			}
			for _, row := range rows {
				row[column] = anID.ReplaceAllFunc(row[column], func(id []byte) []byte { return []byte(uuids[string(id)]) })
			}
		}
		for _, row := range rows {
			delete(row, "legacy_uuid")
		}
	}
	return all
}

// original is a database's schema and rows before its migration.
type original struct {
	db           *database
	schema, rows []string
}

func (db *database) remember() original { return original{db, db.schema(), db.content().lines()} }

// restored expects the database to be as it was.
func (o original) restored() {
	o.db.t.Helper()
	sameLines(o.db.t, "the schema after rollback", o.db.schema(), o.schema)
	sameLines(o.db.t, "the content after rollback", o.db.content().lines(), o.rows)
}

// carriedOver expects the database to be as it was, but for IDs in place of UUIDs.
func (o original) carriedOver() {
	o.db.t.Helper()
	sameLines(o.db.t, "the schema after finalize", structure(o.db.schema()), structure(o.schema))
	sameLines(o.db.t, "the content after finalize", o.db.asUUIDs(o.schema).lines(), o.rows)
}

// bigints lists the columns of tables that are bigints.
func (db *database) bigints() string {
	db.t.Helper()
	return db.text(`SELECT relname || '.' || attname COLLATE "C" FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
		JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind = 'r' AND atttypid = 'int8'::regtype AND nspname !~ '^pg_'
			AND nspname NOT IN ('information_schema', 'snowkey') ORDER BY 1`)
}
