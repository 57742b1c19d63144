package bridge_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/opaque"
)

func TestFailedLookupIsNeverAnotherID(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	ada, b := s.idOf(oldUUID), open(t, s.db)
	handler := b.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", "a=b")
		switch r.URL.Path {
		case "/header":
			w.Header().Set("Location", ada.String())
		case "/stream":
			_, _ = io.WriteString(w, "first\n")
			w.(http.Flusher).Flush()
			fallthrough
		case "/body":
			_, _ = io.WriteString(w, ada.String())
		default:
			t.Errorf("the handler got %s", r.URL)
		}
	}))
	recovering := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() { _ = recover() }()
		handler.ServeHTTP(w, r)
	})
	// Some middleware hides the server's own writer, and with it the deadlines.
	hiding := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler.ServeHTTP(struct {
			http.ResponseWriter
			http.Flusher
		}{w, w.(http.Flusher)}, r)
	})
	s.exec("ALTER TABLE snowkey.map RENAME TO gone")

	for _, outer := range []http.Handler{recovering, hiding} {
		for _, http2 := range []bool{false, true} {
			server := httptest.NewUnstartedServer(outer)
			server.EnableHTTP2 = http2
			server.StartTLS()
			for _, path := range []string{"/" + oldUUID, "/header", "/body"} {
				got := get(server, path)
				if got.status != http.StatusServiceUnavailable || strings.Contains(got.body, "-") ||
					got.header["Location"] != nil || got.header["Set-Cookie"] != nil {
					t.Errorf("%s: %+v", path, got)
				}
			}
			const beforeTheID = "first\n" // the client may get any part of it
			if got := get(server, "/stream"); got.err == nil || !strings.HasPrefix(beforeTheID, got.body) {
				t.Errorf("a stream must break off: %+v", got)
			}
			server.Close()
		}
	}
	wantEqual(t, "failures", b.Stats().Failures, 16)

	_, parseErr := b.Parse(t.Context(), oldUUID)
	_, formatErr := b.Format(t.Context(), ada)
	for _, err := range []error{parseErr, formatErr} {
		if !errors.Is(err, bridge.ErrUnavailable) || errors.Is(err, opaque.ErrUnknown) {
			t.Errorf("got %v", err)
		}
	}
	s.exec("ALTER TABLE snowkey.gone RENAME TO map")
	wantEqual(t, "afterwards", parse(t, b, oldUUID), ada)
}

func TestLookupGivesUp(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	server := serve(t, open(t, s.db), echoPath)
	tx, err := s.db.Begin()
	must(t, err)
	defer tx.Rollback()
	_, err = tx.Exec("LOCK snowkey.map")
	must(t, err)
	wantEqual(t, "status", get(server, "/"+oldUUID).status, http.StatusServiceUnavailable)
}

// Each handler keeps a connection while it streams, so the pool has none for the
// lookups that those very handlers wait for.
func TestNoPoolSizeDeadlocks(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	uuids, _ := s.pairs()
	for _, size := range []int{1, 2, 5} {
		db := connect(t, "pgx", s.dsn)
		db.SetMaxOpenConns(size)
		if size > 1 {
			gen, err := lease.Open(t.Context(), db)
			must(t, err)
			t.Cleanup(func() { _ = gen.Close(context.Background()) })
		}
		server := serve(t, open(t, db, bridge.WithCacheSize(0)), func(w http.ResponseWriter, r *http.Request) {
			rows, err := db.QueryContext(r.Context(), "SELECT id FROM snowkey.map ORDER BY id LIMIT 2")
			if err != nil {
				t.Error(err)
				return
			}
			defer rows.Close()
			for rows.Next() {
				var id opaque.ID
				_ = rows.Scan(&id) // a failure shows in the body
				_, _ = io.WriteString(w, id.String()+"\n")
				w.(http.Flusher).Flush()
			}
			if err := rows.Err(); err != nil {
				t.Error(err)
			}
		})
		var clients sync.WaitGroup
		for range 8 {
			clients.Go(func() { wantEqual(t, "the stream", get(server, "/"+oldUUID).body, uuids[0]+"\n"+uuids[1]+"\n") })
		}
		clients.Wait()
		eventually(t, "the pool has its limit back", func() bool {
			stats := db.Stats()
			return stats.MaxOpenConnections == size && stats.OpenConnections <= size
		})
	}
}
