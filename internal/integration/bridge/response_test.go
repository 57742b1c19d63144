package bridge_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/bridge"
)

func TestResponseBodies(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	const body = `{"id":"SEALED","url":"/tags/TAG.json","new":"NEW","other":"STRANGER"}`
	sent, swapped := s.fill(body), s.fill(strings.NewReplacer("SEALED", "OLD", "TAG", "TEXT").Replace(body))
	server := serve(t, open(t, s.db), func(w http.ResponseWriter, r *http.Request) {
		for name := range r.URL.Query() {
			w.Header().Set(name, r.URL.Query().Get(name))
		}
		_, _ = io.WriteString(w, sent)
	})
	for query, want := range map[string]string{
		"":                                       swapped,
		"Content-Type=application/json":          swapped,
		"Content-Type=text/csv":                  swapped,
		"Content-Type=application/rss%2Bxml":     swapped,
		fmt.Sprint("Content-Length=", len(sent)): swapped,
		"Content-Type=application/pdf":           sent,
		"Content-Type=application/json&Content-Encoding=gzip": sent,
	} {
		got := get(server, "/?"+query)
		wantEqual(t, query, got.body, want)
		wantEqual(t, "its length", got.header.Get("Content-Length"), fmt.Sprint(len(sent)))
	}
}

func TestStatusHeadersAndTrailers(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	sealed := s.fill("SEALED")
	server := serve(t, open(t, s.db), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/users/"+sealed)
		w.Header().Set("Trailer", "x-last")
		w.WriteHeader(http.StatusEarlyHints)
		w.WriteHeader(http.StatusCreated)
		w.WriteHeader(http.StatusTeapot)
		w.Header().Set("X-Too-Late", "1")
		_, _ = io.WriteString(w, "made")
		w.Header().Set("X-Last", sealed)
		w.Header().Set(http.TrailerPrefix+"X-Undeclared", sealed)
	})
	got := get(server, "/")
	wantEqual(t, "status", got.status, http.StatusCreated)
	wantEqual(t, "Location", got.header.Get("Location"), "/users/"+oldUUID)
	wantEqual(t, "a header set after the status", got.header.Get("X-Too-Late"), "")
	wantEqual(t, "trailers", got.trailer.Get("X-Last")+got.trailer.Get("X-Undeclared"), oldUUID+oldUUID)
}

func TestFlushSendsEachEventAtOnce(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	event := s.fill("data: SEALED\n")
	for _, http2 := range []bool{false, true} {
		read := make(chan struct{})
		events := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			controller := http.NewResponseController(w)
			if err := controller.SetWriteDeadline(time.Now().Add(time.Minute)); err != nil {
				t.Error(err)
			}
			w.Header().Set("Content-Type", "text/event-stream")
			for cut := range len(event) {
				_, _ = io.WriteString(w, event[:cut])
				w.(http.Flusher).Flush()
				_, _ = io.WriteString(w, event[cut:])
				if err := controller.Flush(); err != nil {
					t.Error(err)
				}
				select {
				case <-read:
				case <-r.Context().Done():
					return
				}
			}
		})
		server := httptest.NewUnstartedServer(open(t, s.db).Wrap(events))
		server.EnableHTTP2 = http2
		server.StartTLS()
		client := server.Client()
		client.Timeout = time.Minute
		response, err := client.Get(server.URL)
		must(t, err)
		lines := bufio.NewReader(response.Body)
		for range len(event) {
			line, err := lines.ReadString('\n')
			must(t, err)
			wantEqual(t, response.Proto, line, "data: "+oldUUID+"\n")
			read <- struct{}{}
		}
		must(t, response.Body.Close())
		server.Close()
	}
}

func TestHijack(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	sealed := s.fill("SEALED")
	server := serve(t, open(t, s.db), func(w http.ResponseWriter, r *http.Request) {
		// WebSocket libraries differ in who writes the status.
		head := "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: test\r\n\r\n"
		if r.URL.Path == "/status-first" {
			w.Header().Set("Connection", "Upgrade")
			w.Header().Set("Upgrade", "test")
			w.WriteHeader(http.StatusSwitchingProtocols)
			head = ""
		}
		conn, _, err := w.(http.Hijacker).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		_, _ = io.WriteString(conn, head+sealed)
	})
	for _, path := range []string{"/", "/status-first"} {
		got := send(server, http.MethodGet, path, nil, "Connection", "Upgrade", "Upgrade", "test")
		wantEqual(t, path, fmt.Sprint(got.status, " ", got.body), "101 "+sealed)
	}
}

func TestMiddlewareOutsideTheBridge(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	handler := open(t, s.db).Wrap(http.HandlerFunc(echoPath))
	// Compression may declare itself before the handler runs, and a deadline pass meanwhile.
	client := httptest.NewRecorder()
	client.Header().Set("Content-Encoding", "gzip")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	handler.ServeHTTP(client, httptest.NewRequestWithContext(ended, http.MethodGet, s.fill("/SEALED"), nil))
	wantEqual(t, "the body", client.Body.String(), "/"+oldUUID)
}

func TestDeclaredLength(t *testing.T) {
	t.Parallel()
	client := httptest.NewRecorder()
	open(t, connect(t, "sqlite", ":memory:")).Wrap(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "8")
		_, _ = io.WriteString(w, "accepted")
		if _, err := io.WriteString(w, "\n"); !errors.Is(err, http.ErrContentLength) {
			t.Errorf("a write past the length: %v", err)
		}
		w.(http.Flusher).Flush()
		wantEqual(t, "the flushed body", client.Body.String(), "accepted")
	})).ServeHTTP(client, httptest.NewRequest(http.MethodGet, "/", nil))
}

func TestSealedOutput(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	b := open(t, s.db, bridge.WithSealedOutput())
	wantEqual(t, "an old link", get(serve(t, b, echoPath), "/"+oldUUID).body, s.fill("/SEALED"))
	wantEqual(t, "Format", format(t, b, s.idOf(oldUUID)), s.fill("SEALED"))
}

func echoPath(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.URL.Path) }
