// Package bridge_test runs the bridge over maps that real migrations have made.
package bridge_test

import (
	"database/sql"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	_ "github.com/lib/pq"
	_ "modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) {
	if err := opaque.SetKeys(strings.Repeat("5e", 32)); err != nil {
		log.Fatal(err)
	}
	testdb.Main(m)
}

const (
	oldUUID  = "0b9c1a0e-6d5f-4c57-9d1b-3f1f5a3c2e10" // a user's
	textKey  = "7F3E2A10-aBcD-4e11-8a22-0123456789Ab" // a tag's, in a text column
	stranger = "11111111-2222-4333-8444-555555555555" // no row's
)

// newID is above every ID of a map.
var newID = opaque.Of(1 << 62)

// A shop is a database with 200 users and a tag.
type shop struct {
	tb  testing.TB
	dsn string
	db  *sql.DB
}

func newShop(tb testing.TB) *shop {
	s := &shop{tb: tb, dsn: testdb.Postgres(tb)}
	s.db = connect(tb, "pgx", s.dsn)
	s.exec(`CREATE TABLE users (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text NOT NULL,
			created_at timestamptz NOT NULL DEFAULT now());
		CREATE TABLE tags (id text PRIMARY KEY);
		INSERT INTO users (name) SELECT 'user ' || n FROM generate_series(2, 200) n;
		INSERT INTO users VALUES ('` + oldUUID + `', 'Ada');
		INSERT INTO tags VALUES ('` + textKey + `')`)
	return s
}

func migratedShop(tb testing.TB) *shop {
	s := newShop(tb)
	must(tb, s.migrator(migrate.Options{}).Run(tb.Context()))
	return s
}

func (s *shop) migrator(opts migrate.Options) *migrate.Migrator {
	m, err := migrate.New(s.dsn, opts)
	must(s.tb, err)
	return m
}

func (s *shop) exec(statement string) {
	s.tb.Helper()
	_, err := s.db.Exec(statement)
	must(s.tb, err)
}

// idOf asks the map itself.
func (s *shop) idOf(uuid string) (id opaque.ID) {
	s.tb.Helper()
	must(s.tb, s.db.QueryRow("SELECT id FROM snowkey.map WHERE uuid = $1::text::uuid", uuid).Scan(&id))
	return id
}

// pairs returns the whole map.
func (s *shop) pairs() (uuids []string, ids []opaque.ID) {
	must(s.tb, s.migrator(migrate.Options{}).Map(s.tb.Context(), func(uuid string, id sqltype.ID) error {
		uuids, ids = append(uuids, uuid), append(ids, opaque.Of(id))
		return nil
	}))
	return uuids, ids
}

// fill spells out a text's placeholders: OLD and its SEALED form, the TEXT key and
// its TAG, a STRANGER, and a NEW row's sealed UUID.
func (s *shop) fill(text string) string {
	return strings.NewReplacer("OLD", oldUUID, "SEALED", s.idOf(oldUUID).String(), "TEXT", textKey,
		"TAG", s.idOf(textKey).String(), "STRANGER", stranger, "NEW", newID.String()).Replace(text)
}

func connect(tb testing.TB, driver, dsn string) *sql.DB {
	db, err := sql.Open(driver, dsn)
	must(tb, err)
	tb.Cleanup(func() { _ = db.Close() })
	return db
}

func open(tb testing.TB, db *sql.DB, opts ...bridge.Option) *bridge.Bridge {
	tb.Helper()
	b, err := bridge.Open(tb.Context(), db, opts...)
	must(tb, err)
	return b
}

func serve(tb testing.TB, b *bridge.Bridge, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(b.Wrap(handler))
	tb.Cleanup(server.Close)
	return server
}

// An answer is a response that has been read to its end, or until it broke off.
type answer struct {
	status          int
	header, trailer http.Header
	body            string
	err             error
}

// send makes a request. The header is names and values in turn.
func send(server *httptest.Server, method, target string, body io.Reader, header ...string) answer {
	request, err := http.NewRequest(method, server.URL+target, body)
	if err != nil {
		return answer{err: err}
	}
	request.Header.Set("Accept-Encoding", "identity") // or else the client would decompress
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := server.Client().Do(request)
	if err != nil {
		return answer{err: err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, response.Trailer, string(text), err}
}

func get(server *httptest.Server, target string) answer {
	return send(server, http.MethodGet, target, nil)
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\ngot  %.300v\nwant %.300v", what, any(got), any(want))
	}
}

// wantQueries runs do, and counts the lookups that go to the database meanwhile.
func wantQueries(t *testing.T, b *bridge.Bridge, what string, want uint64, do func()) {
	t.Helper()
	before := b.Stats().Queries
	do()
	if got := b.Stats().Queries - before; got != want {
		t.Errorf("%s took %d queries, want %d", what, got, want)
	}
}
