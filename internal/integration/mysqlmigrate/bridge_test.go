package mysqlmigrate_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

var setSealingKey = sync.OnceValue(func() error { return opaque.SetKeys(strings.Repeat("5e", 32)) })

func openBridge(t *testing.T, pool *sql.DB, opts ...bridge.Option) *bridge.Bridge {
	t.Helper()
	check(t, setSealingKey())
	b, err := bridge.Open(t.Context(), pool, opts...)
	check(t, err)
	return b
}

// wantFormat fails the test unless the bridge gives an ID out as want, with that many queries.
func wantFormat(t *testing.T, b *bridge.Bridge, id opaque.ID, want string, queries uint64) {
	t.Helper()
	before := b.Stats().Queries
	got, err := b.Format(t.Context(), id)
	if took := b.Stats().Queries - before; got != want || err != nil || took != queries {
		t.Errorf("got %s, %v with %d queries; want %s with %d", got, err, took, want, queries)
	}
}

func (db *database) pairedID(name string) opaque.ID {
	db.t.Helper()
	key := keyOf(name)
	id, err := sqltype.Parse(db.text("SELECT id FROM snowkey_map_by_uuid WHERE uuid = ?", key[:]))
	check(db.t, err)
	return opaque.Of(id)
}

// directory serves a user's line at /{id}, and every user's at /. It reads keys with parse, and
// shows them as selected does.
func directory[K any](pool *sql.DB, selected string, parse func(string) (any, error)) http.Handler {
	list := func(w io.Writer, r *http.Request) error {
		query, args := "SELECT "+selected+", name FROM users ORDER BY name", []any{}
		if text := r.URL.Path[1:]; text != "" {
			key, err := parse(text)
			if err != nil {
				return err
			}
			query, args = "SELECT "+selected+", name FROM users WHERE id = ?", append(args, key)
		}
		rows, err := pool.QueryContext(r.Context(), query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var key K
			var name string
			if err := rows.Scan(&key, &name); err != nil {
				return err
			}
			fmt.Fprintln(w, key, name)
		}
		return rows.Err()
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := list(w, r); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}

func oldDirectory(pool *sql.DB, k keyType) http.Handler {
	if k.name != swapped.name {
		return directory[string](pool, "id", func(text string) (any, error) { return text, nil })
	}
	const unswapped = "CONCAT(SUBSTR(id, 5, 4), SUBSTR(id, 3, 2), SUBSTR(id, 1, 2), SUBSTR(id, 9))"
	return directory[uuid.UUID](pool, unswapped, func(text string) (any, error) {
		u, err := uuid.Parse(text)
		return slices.Concat(u[6:8], u[4:6], u[:4], u[8:]), err
	})
}

func newDirectory(t *testing.T, pool *sql.DB) http.Handler {
	parse := func(text string) (any, error) { return opaque.Parse(text) }
	return openBridge(t, pool).Wrap(directory[opaque.ID](pool, "id", parse))
}

// browse returns the list of users, after following each of its links.
func browse(t *testing.T, handler http.Handler) []string {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	get := func(path string) string {
		response, err := server.Client().Get(server.URL + "/" + path)
		check(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if check(t, err); response.StatusCode != http.StatusOK {
			t.Fatalf("/%s: %s: %s", path, response.Status, body)
		}
		return string(body)
	}
	lines := slices.Collect(strings.Lines(get("")))
	for _, line := range lines {
		if got := get(line[:36]); got != line {
			t.Errorf("the link of %q leads to %q", line, got)
		}
	}
	return lines
}

func TestClientsSeeTheSameUUIDsThroughTheBridge(t *testing.T) {
	t.Parallel()
	for _, k := range []keyType{char36, capitals, swapped} {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, k.fill(oneUser))
			if k.name == char36.name {
				db.exec("INSERT INTO users VALUES ('7F3E2A10-aBcD-4e11-8a22-0123456789Ab', 'mixed')")
			}
			oldPool := openPool(t, db.oldDSN())
			old, early := oldDirectory(oldPool, k), newDirectory(t, oldPool)
			before := browse(t, old)
			db.doWith(migrate.Options{ByteOrder: k.byteOrder}, start)
			app, writer := newDirectory(t, openPool(t, db.newDSN())), db.newApp()
			sameLines(t, "after start", browse(t, app), before)

			db.exec(k.fill("INSERT INTO users VALUES ({key of 'bob'}, 'bob')"))
			writer.exec("INSERT INTO users (id, name) VALUES (7, 'cy')")
			sameLines(t, "after both have written", browse(t, app), browse(t, old))
			db.do(cutover)
			writer.exec("INSERT INTO users (id, name) VALUES (8, 'di')")
			want := browse(t, old)
			if len(want) != len(before)+3 {
				t.Fatalf("the old application lists %q", want)
			}
			sameLines(t, "after the cutover", browse(t, app), want)

			db.do(finalize)
			writer.exec("INSERT INTO users (id, name) VALUES (9, 'ed')")
			want = append(want, opaque.Of(9).String()+" ed\n")
			sameLines(t, "after finalize", browse(t, app), want)
			db.do(retire(migrate.RetireOptions{}))
			sameLines(t, "after retire", browse(t, newDirectory(t, openPool(t, db.newDSN()))), want)
			sameLines(t, "through a bridge that is older than the map", browse(t, early), want)
		})
	}
}

func TestBridgeFollowsTheMapsLife(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(oneUser))
	b, link, newer := openBridge(t, openPool(t, db.oldDSN())), keyOf("ada").String(), opaque.Of(1<<62)
	wantParse := func(when string, want error) {
		t.Helper()
		if _, err := b.Parse(t.Context(), keyOf("stranger").String()); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", when, err, want)
		}
	}
	wantParse("with no map", opaque.ErrUnknown)
	db.do(prepare)
	db.exec("CREATE TABLE snowkey_map_by_uuid (uuid binary(16) NOT NULL PRIMARY KEY, id bigint NOT NULL)")
	wantParse("with half a map", opaque.ErrUnknown)

	db.do(start)
	first := db.pairedID("ada")
	wantFormat(t, b, first, link, 1)
	wantFormat(t, b, newer, newer.String(), 1)
	db.do(purge)
	wantParse("after a purge", bridge.ErrUnavailable)

	db.exec("ALTER TABLE users ADD created_at datetime NOT NULL DEFAULT '2025-01-01'")
	db.do(runAll)
	second := db.pairedID("ada")
	wantParse("with a new map", opaque.ErrUnknown)
	wantFormat(t, b, first, first.String(), 1)
	wantFormat(t, b, second, link, 1)
	wantFormat(t, b, second, link, 0)
	wantFormat(t, b, newer, newer.String(), 0)

	// These are more values than a statement can have parameters.
	ids := slices.Repeat([]opaque.ID{opaque.Of(5), second}, 33_000)
	cold := openBridge(t, openPool(t, db.newDSN()))
	if got, err := cold.FormatAll(t.Context(), ids); err != nil || got[1] != link || cold.Stats().Queries != 2 {
		t.Errorf("a large batch: %v, %+v", err, cold.Stats())
	}

	db.do(retire(migrate.RetireOptions{Forget: true}))
	wantParse("with the pairs forgotten", opaque.ErrUnknown)
	wantFormat(t, b, second, second.String(), 0)
}

func TestBridgeWithRightsOnSingleTables(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(oneUser),
		"CREATE TABLE born (id bigint PRIMARY KEY, legacy_uuid varchar(36), UNIQUE uni_born_legacy_uuid (legacy_uuid))")
	bigint, link := db.name+"_bigint", keyOf("ada").String()
	newPool := func(in string, tables ...string) *sql.DB {
		account, dsn := db.newAccount("USAGE")
		for _, table := range tables {
			db.exec("GRANT SELECT ON " + table + " TO " + account)
		}
		return openPool(t, with(t, dsn, func(c *mysql.Config) { c.DBName = in }))
	}
	var log bytes.Buffer
	b := openBridge(t, newPool(db.name, "users", "born"), bridge.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	_, err := b.Parse(t.Context(), link)
	if !errors.Is(err, opaque.ErrUnknown) || !strings.Contains(log.String(), "WARN") {
		t.Errorf("with no map: %v, and the log has %q", err, &log)
	}
	db.do(prepare)
	wantFormat(t, openBridge(t, newPool(db.name, "snowkey_migration")), opaque.Of(5), opaque.Of(5).String(), 1)

	db.do(runAll)
	ada := db.pairedID("ada")
	for name, pool := range map[string]*sql.DB{
		"a migrated table":     newPool(db.name, "users"),
		"the state":            newPool(db.name, "snowkey_migration"),
		"half of the map":      newPool(db.name, "snowkey_map_by_id"),
		"a view of a table":    newPool(bigint, bigint+".born", "born"),
		"the views, no tables": newPool(bigint, bigint+".*"),
	} {
		_, err := bridge.Open(t.Context(), pool)
		_, advice, _ := strings.Cut(fmt.Sprint(err), "have an administrator run: ")
		if !errors.Is(err, bridge.ErrUnavailable) || advice == "" {
			t.Fatalf("with rights on %s: %v", name, err)
		}
		db.exec(advice)
		wantFormat(t, openBridge(t, pool), ada, link, 1)
	}

	// Without the state, nothing says how long a pair holds.
	b = openBridge(t, newPool(db.name, "snowkey_map_by_uuid", "snowkey_map_by_id"))
	wantFormat(t, b, ada, link, 1)
	wantFormat(t, b, ada, link, 1)
}
