package bridge_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

func format(t *testing.T, b *bridge.Bridge, id opaque.ID) string {
	t.Helper()
	uuid, err := b.Format(t.Context(), id)
	must(t, err)
	return uuid
}

func parse(t *testing.T, b *bridge.Bridge, uuid string) opaque.ID {
	t.Helper()
	id, err := b.Parse(t.Context(), uuid)
	must(t, err)
	return id
}

func resolve(t *testing.T, b *bridge.Bridge, text string) (sqltype.ID, error) {
	key, err := sqltype.ParseKey(text)
	must(t, err)
	return b.Resolve(t.Context(), key)
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestParseFormatAndResolve(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	dsns := map[string]string{"pgx": s.dsn + "&default_query_exec_mode=simple_protocol", "postgres": s.dsn}
	for driver, dsn := range dsns {
		b, ada := open(t, connect(t, driver, dsn)), s.idOf(oldUUID)
		for _, text := range []string{
			oldUUID, "{" + strings.ToUpper(oldUUID) + "}", strings.ReplaceAll(oldUUID, "-", ""), ada.String(),
		} {
			wantEqual(t, text, parse(t, b, text), ada)
		}
		for id, want := range map[opaque.ID]string{
			ada: oldUUID, s.idOf(textKey): textKey, newID: newID.String(), {}: opaque.ID{}.String(),
		} {
			wantEqual(t, "Format", format(t, b, id), want)
		}
		for _, text := range []string{oldUUID, ada.Number().String()} {
			if id, err := resolve(t, b, text); id != ada.Number() {
				t.Errorf("%s resolves to %d, %v", text, id, err)
			}
		}
		wantEqual(t, "old UUIDs that came in", b.Stats().OldUUIDs, 4)

		_, parseErr := b.ParseAll(t.Context(), []string{oldUUID, stranger})
		_, resolveErr := resolve(t, b, stranger)
		for _, err := range []error{parseErr, resolveErr} {
			if !errors.Is(err, opaque.ErrUnknown) || !errors.Is(err, sqltype.ErrInvalid) ||
				!strings.Contains(err.Error(), stranger) {
				t.Errorf("a stranger: %v", err)
			}
		}
		_, numberErr := b.Parse(t.Context(), ada.Number().String())
		_, unsetErr := b.Resolve(t.Context(), sqltype.Key{})
		if !errors.Is(numberErr, sqltype.ErrInvalid) || !errors.Is(unsetErr, sqltype.ErrInvalid) {
			t.Errorf("a number: %v; an unset Key: %v", numberErr, unsetErr)
		}
	}
}

func TestKeysThatAreNoUsualUUID(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	zeros := opaque.ID{}.String()
	wantEqual(t, "the nil UUID with no such row", parse(t, open(t, s.db), zeros), opaque.ID{})
	s.exec("INSERT INTO users VALUES ('" + zeros + "', 'system')")
	must(t, s.migrator(migrate.Options{}).Start(t.Context()))
	s.exec("INSERT INTO tags VALUES ('{" + stranger + "}')")

	b := open(t, s.db)
	wantEqual(t, "the nil UUID as a key", parse(t, b, zeros), s.idOf(zeros))
	server := serve(t, b, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, opaque.MustParse(r.URL.Path[1:]) == s.idOf(zeros), " ", s.idOf(stranger))
	})
	wantEqual(t, "a key in braces", get(server, "/"+zeros).body, "true "+stranger)
}

func TestOneQueryEachWay(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	uuids, ids := s.pairs()
	b := open(t, s.db)
	server := serve(t, b, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", ids[100].String())
		for _, id := range ids[101:] {
			_, _ = io.WriteString(w, id.String()+" ")
		}
	})
	exchange := func() {
		body := strings.NewReader(`["` + strings.Join(uuids[2:100], `","`) + `"]`)
		got := send(server, http.MethodPost, "/"+uuids[0]+"?a="+uuids[1], body, "Content-Type", jsonType)
		wantEqual(t, "the answer", got.header.Get("Location")+" "+got.body, strings.Join(uuids[100:], " ")+" ")
	}
	wantQueries(t, b, "a cold cache", 2, exchange)
	wantQueries(t, b, "a warm cache", 0, exchange)
	wantQueries(t, b, "a row made after finalize", 0, func() { format(t, b, parse(t, b, newID.String())) })
	wantEqual(t, "old UUIDs that came in", b.Stats().OldUUIDs, 200)
}

func TestBatchesAndABoundedCache(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	uuids, ids := s.pairs()
	uuids, ids = append(uuids, newID.String(), uuids[0]), append(ids, newID, ids[0])
	for _, size := range []int{0, 10} {
		b := open(t, s.db, bridge.WithCacheSize(size))
		wantQueries(t, b, "two batches", 2, func() {
			if got, err := b.ParseAll(t.Context(), uuids); !slices.Equal(got, ids) {
				t.Errorf("got %v, %v", got, err)
			}
			if got, err := b.FormatAll(t.Context(), ids); !slices.Equal(got, uuids) {
				t.Errorf("got %v, %v", got, err)
			}
		})
		wantEqual(t, "pairs in the cache", b.Stats().Cached, size)
	}
}

// One bridge lives from before the map to after finalize, with a rollback between.
func TestPairsAreSeenAsSoonAsTheyExist(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	b, m := open(t, s.db), s.migrator(migrate.Options{})
	id := newID
	insert := func(phase string) {
		id = opaque.Of(id.Number() + 1)
		wantEqual(t, phase+", before the insert", format(t, b, id), id.String())
		var uuid string
		const insert = "INSERT INTO public_bigint.users (id, name) VALUES ($1, '') RETURNING legacy_uuid"
		must(t, s.db.QueryRow(insert, id).Scan(&uuid))
		wantEqual(t, phase, format(t, b, id), uuid)
	}
	wantEqual(t, "with no map", format(t, b, id), id.String())
	must(t, m.Start(t.Context()))
	wantEqual(t, "an old row", parse(t, b, oldUUID), s.idOf(oldUUID))
	insert("started")
	must(t, m.Rollback(t.Context()))
	wantEqual(t, "rolled back", format(t, b, newID), newID.String())
	must(t, m.Start(t.Context()))
	insert("started again")
	must(t, m.Cutover(t.Context()))
	insert("cut over")
}

func TestLaterMigrationIsNoticed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	must(t, s.migrator(migrate.Options{Tables: []string{"tags"}}).Run(t.Context()))
	b := open(t, s.db)
	later := s.migrator(migrate.Options{Tables: []string{"users"}})
	plan, err := later.Plan(t.Context())
	if must(t, err); !strings.Contains(fmt.Sprint(plan.Warnings), "package bridge") {
		t.Errorf("the plan does not warn a service that has a bridge: %v", plan.Warnings)
	}
	must(t, later.Run(t.Context()))
	ada := s.idOf(oldUUID)
	eventually(t, "a pair above the old highest is found", func() bool { return format(t, b, ada) == oldUUID })
}

func TestMapThatIsMadeAnewIsNoticed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	m := s.migrator(migrate.Options{})
	must(t, m.Start(t.Context()))
	b := open(t, s.db)
	before := parse(t, b, oldUUID)
	must(t, m.Purge(t.Context()))
	s.exec("UPDATE users SET created_at = '2025-01-01'")
	must(t, m.Start(t.Context()))
	after := s.idOf(oldUUID)
	eventually(t, "the cached pair is dropped", func() bool { return parse(t, b, oldUUID) == after })
	wantEqual(t, "the former ID", format(t, b, before), before.String())
}

func TestDatabasesWithNoMap(t *testing.T) {
	t.Parallel()
	dsns := map[string]string{"pgx": testdb.Postgres(t), "mysql": testdb.MySQL(t), "sqlite": testdb.SQLite(t)}
	for driver, dsn := range dsns {
		b := open(t, connect(t, driver, dsn))
		path := fmt.Sprintf("/%s/%s", oldUUID, newID)
		wantEqual(t, driver, get(serve(t, b, echoPath), path).body, path)
		if _, err := b.Parse(t.Context(), oldUUID); !errors.Is(err, opaque.ErrUnknown) {
			t.Errorf("%s: %v", driver, err)
		}
	}
}

func TestRoleThatIsNotTheOwner(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	dsn, err := url.Parse(s.dsn)
	must(t, err)
	role := dsn.Path[1:]
	s.exec("CREATE ROLE " + role + " LOGIN PASSWORD 'secret'; REVOKE USAGE ON SCHEMA snowkey FROM PUBLIC")
	t.Cleanup(func() { s.exec("DROP OWNED BY " + role + "; DROP ROLE " + role) })
	dsn.User = url.UserPassword(role, "secret")
	db := connect(t, "pgx", dsn.String())

	_, err = bridge.Open(t.Context(), db)
	_, advice, _ := strings.Cut(fmt.Sprint(err), "have its owner run: ")
	if !errors.Is(err, bridge.ErrUnavailable) || advice == "" {
		t.Fatalf("with no grant: %v", err)
	}
	s.exec(advice)
	b := open(t, db)
	wantEqual(t, "with the grants", parse(t, b, oldUUID), s.idOf(oldUUID))
	wantQueries(t, b, "a new row", 0, func() { format(t, b, newID) })

	s.exec("REVOKE SELECT ON snowkey.migration FROM " + role)
	b = open(t, db)
	wantEqual(t, "with the map alone", format(t, b, s.idOf(oldUUID)), oldUUID)
	wantQueries(t, b, "a new row, with the phase unknown", 1, func() { format(t, b, newID) })
}
