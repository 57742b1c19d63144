package migrate_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// expectation matches a line of a file in testdata that gives the findings for the object which the next
// line creates: "-- blocks: code", "-- warns: code code" or "-- passes". Any further text after a
// semicolon must be in one of them.
var expectation = regexp.MustCompile(`(?m)^-- (blocks|warns|passes):? ?([a-z_ ]*)(?:; (.*))?\n` +
	`(?:CREATE (?:UNIQUE |MATERIALIZED )?|ALTER TABLE \w+ ADD )\w+ (\w+)`)

// checkFindings plans a file's schema, and compares the findings with what its comments expect.
func checkFindings(t *testing.T, name string, opts migrate.Options) {
	t.Helper()
	schema := file(t, name)
	plan := newDatabase(t, schema).plan(opts)
	expected := expectation.FindAllStringSubmatch(schema, -1)
	comments := regexp.MustCompile(`(?m)^-- (blocks|warns|passes)`).FindAllString(schema, -1)
	if len(comments) != len(expected) {
		t.Fatalf("%d of %d expectations can be read", len(expected), len(comments))
	}
	for _, match := range expected {
		verb, codes, says, object := match[1], match[2], match[3], match[4]
		var want, got, texts []string
		for code := range strings.FieldsSeq(codes) {
			want = append(want, verb+" "+code)
		}
		isAbout := regexp.MustCompile(`^\w+ (public\.)?` + object + `\b`).MatchString
		for verb, findings := range map[string][]migrate.Finding{"blocks": plan.Blockers, "warns": plan.Warnings} {
			for _, f := range findings {
				if isAbout(f.Object) {
					got = append(got, verb+" "+f.Code)
					texts = append(texts, f.String())
				}
			}
		}
		slices.Sort(got)
		if !slices.Equal(got, want) || !strings.Contains(strings.Join(texts, "\n"), says) {
			t.Errorf("%s: got %q, want %q saying %q\n%s", object, got, want, says, strings.Join(texts, "\n"))
		}
	}
}

func TestKeysThatHideInOtherValuesAreFound(t *testing.T) {
	t.Parallel()
	checkFindings(t, "plan_key_uses.sql", migrate.Options{AcceptFunctions: names("is_open", "is_set", "doc_of")})
}

func TestViewsThatOnlyPassKeysOnAreCarriedOver(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `
		CREATE TABLE orders (id serial PRIMARY KEY, account_id uuid REFERENCES accounts, note text);
		INSERT INTO orders (account_id) SELECT id FROM accounts LIMIT 3;
		CREATE VIEW by_serial AS SELECT o.id, o.account_id, o.note, count(*) FROM orders o, labels GROUP BY o.id;
		CREATE VIEW with_nulls AS SELECT 1 AS n, account_id FROM orders UNION ALL SELECT 2, NULL;
		CREATE VIEW gathered AS SELECT coalesce(array_agg(account_id ORDER BY id), '{}') AS ids FROM orders;
		CREATE VIEW sorted AS SELECT id FROM accounts ORDER BY name DESC;
		CREATE VIEW of_sorted AS SELECT id FROM sorted WHERE id IS NOT NULL;
		UPDATE accounts SET name = id`)
	const read = "SELECT v::text FROM by_serial v UNION ALL SELECT v::text FROM with_nulls v " +
		"UNION ALL SELECT v::text FROM gathered v"
	before, inOrder := db.texts(read), db.text("TABLE sorted")
	db.do(start, cutover)
	old := db.app(oldPath)
	sameLines(t, "what the old application reads", old.texts(read), before)
	db.want("SELECT count(*) FROM with_nulls JOIN accounts ON id = account_id", "3")

	// A merge join with the map, as the planner picks for larger tables, would sort the rows by key.
	old.exec("SET enable_hashjoin = off; SET enable_nestloop = off; SET jit = off")
	old.want("TABLE sorted", inOrder)
	old.want("TABLE of_sorted", inOrder)
}

func TestAViewThatTheMapWouldFlattenIsNamed(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `CREATE VIEW pairs AS
		SELECT array_agg(ARRAY[id, parent_id]) AS nested, array_agg((ARRAY[id, parent_id])[1]) AS flat FROM accounts`)
	contains(t, fmt.Sprint(db.plan(none).Warnings), "public.pairs shows an array of arrays as a flat one in nested, for")
}
