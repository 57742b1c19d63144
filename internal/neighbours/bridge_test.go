package neighbours

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/labstack/echo/v4"

	"github.com/snowkey-go/snowkey/bridge"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/opaque"
)

// openBridge migrates a table whose one row has the key OldUUID, and returns that row's ID.
func openBridge(t *testing.T) (b *bridge.Bridge, id opaque.ID) {
	t.Helper()
	dsn := testdb.Postgres(t)
	db := Must(sql.Open("pgx", dsn))
	t.Cleanup(func() { db.Close() })
	Must(db.Exec(fill("CREATE TABLE users (id uuid PRIMARY KEY); INSERT INTO users VALUES ('@')", OldUUID)))
	Check(t, Must(migrate.New(dsn, migrate.Options{})).Run(t.Context()))
	Check(t, db.QueryRow("SELECT id FROM users").Scan(&id))
	return Must(bridge.Open(t.Context(), db)), id
}

// A message is what the routers bind, and then answer with.
type message struct {
	Path  opaque.ID `json:"path" uri:"id" param:"id"`
	Query opaque.ID `json:"query" form:"query" query:"query"`
	Body  opaque.ID `json:"body"`
	Text  string    `json:"text"`
}

// service is what the three routers have in common.
type service struct {
	bound    chan message  // what the handler got
	id       opaque.ID     // what is streamed
	received chan struct{} // closed once the client has the stream's first event
}

// stream sends two events, and flushes in the middle of the second one's ID.
func (s service) stream(w http.ResponseWriter, r *http.Request, flush func()) {
	w.Header().Set("Content-Type", "text/event-stream")
	text := s.id.String()
	fmt.Fprintf(w, "data: %s\n\ndata: %s", text, text[:20])
	flush()
	select {
	case <-s.received:
		fmt.Fprintf(w, "%s\n\n", text[20:])
	case <-r.Context().Done():
	}
}

func (s service) gin() http.Handler {
	router := gin.New()
	router.Use(gin.Recovery())
	router.POST("/users/:id", func(c *gin.Context) {
		var in message
		if c.BindUri(&in) == nil && c.BindQuery(&in) == nil && c.BindJSON(&in) == nil {
			s.bound <- in
			c.JSON(http.StatusCreated, in)
		}
	})
	router.GET("/events", func(c *gin.Context) {
		// Stream also needs the writer to be an http.CloseNotifier.
		c.Stream(func(io.Writer) bool {
			s.stream(c.Writer, c.Request, c.Writer.Flush)
			return false
		})
	})
	return router
}

func (s service) echo() http.Handler {
	router := echo.New()
	router.POST("/users/:id", func(c echo.Context) error {
		var in message
		if err := c.Bind(&in); err != nil {
			return err
		}
		if err := new(echo.DefaultBinder).BindQueryParams(c, &in); err != nil {
			return err
		}
		s.bound <- in
		return c.JSON(http.StatusCreated, in)
	})
	router.GET("/events", func(c echo.Context) error {
		s.stream(c.Response(), c.Request(), c.Response().Flush)
		return nil
	})
	return router
}

func (s service) chi() http.Handler {
	router := chi.NewRouter()
	// Like chi's logger, this wraps the writer according to the interfaces that it has.
	router.Use(func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			next.ServeHTTP(middleware.NewWrapResponseWriter(w, r.ProtoMajor), r)
		})
	})
	router.Post("/users/{id}", func(w http.ResponseWriter, r *http.Request) {
		var in message
		err := errors.Join(
			in.Path.UnmarshalParam(chi.URLParam(r, "id")),
			in.Query.UnmarshalParam(r.URL.Query().Get("query")),
			json.NewDecoder(r.Body).Decode(&in),
		)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.bound <- in
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusCreated)
		_ = json.NewEncoder(w).Encode(in) // the client checks the answer
	})
	router.Get("/events", func(w http.ResponseWriter, r *http.Request) { s.stream(w, r, w.(http.Flusher).Flush) })
	return router
}

func TestBridgeUnderRouters(t *testing.T) {
	b, id := openBridge(t)
	routers := map[string]func(service) http.Handler{"gin": service.gin, "echo": service.echo, "chi": service.chi}
	for name, router := range routers {
		s := service{bound: make(chan message, 1), id: id, received: make(chan struct{})}
		server := httptest.NewServer(b.Wrap(router(s)))
		defer server.Close()

		t.Run(name+"/request and answer", func(t *testing.T) {
			// The first row was migrated, and the second was made since.
			for uuid, want := range map[string]opaque.ID{OldUUID: id, Sealed: Opaque} {
				url, body := fill("/users/@?query=@", uuid), fill(`{"body":"@","text":"see @"}`, uuid)
				answer, err := server.Client().Post(server.URL+url, "application/json", strings.NewReader(body))
				Check(t, err)
				text := strings.TrimSpace(string(Must(io.ReadAll(answer.Body))))
				answer.Body.Close()
				if answer.StatusCode != http.StatusCreated {
					t.Fatalf("got %d %s", answer.StatusCode, text)
				}
				Equal(t, "bound", <-s.bound, message{Path: want, Query: want, Body: want, Text: "see " + uuid})
				Equal(t, "answer", text, fill(`{"path":"@","query":"@","body":"@","text":"see @"}`, uuid))
			}
		})
		t.Run(name+"/stream", func(t *testing.T) {
			// The limit only ends a test whose first event never comes.
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			request := Must(http.NewRequestWithContext(ctx, http.MethodGet, server.URL+"/events", nil))
			answer, err := server.Client().Do(request)
			Check(t, err)
			defer answer.Body.Close()

			events := bufio.NewReader(answer.Body)
			first, err := events.ReadString('\n')
			Check(t, err)
			Equal(t, "first event", first, fill("data: @\n", OldUUID))
			close(s.received)
			Equal(t, "the rest", string(Must(io.ReadAll(events))), fill("\ndata: @\n\n", OldUUID))
		})
	}
}
