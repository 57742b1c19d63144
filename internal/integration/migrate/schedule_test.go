package migrate_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

// besideNoMigration runs a test in both shapes, and on the same schema with no migration, which
// shows that the test asks for no more than PostgreSQL gives.
func besideNoMigration(t *testing.T, setup string, test func(db *database, path string)) {
	inBothShapes(t, setup, migrate.Options{}, func(db *database, app, _ shape) { test(db, app.path) })
	t.Run("no migration", func(t *testing.T) {
		t.Parallel()
		test(newDatabase(t, file(t, "shop.sql"), setup), "public")
	})
}

// session is a connection that runs the statements that it is sent, in order.
type session struct {
	queue   chan string
	pid     uint32
	pending atomic.Int32
}

// play sends each line, "name: sql", to the session of that name, once every session is idle or
// blocked. It returns the errors.
func (db *database) play(path string, lines ...string) []string {
	var mu sync.Mutex
	var failures []string
	var running sync.WaitGroup
	sessions := map[string]*session{}
	for _, line := range lines {
		name, sql, _ := strings.Cut(line, ": ")
		if sessions[name] == nil {
			c := db.app(path)
			s := &session{queue: make(chan string, len(lines)), pid: c.conn.PgConn().PID()}
			sessions[name] = s
			running.Go(func() {
				for sql := range s.queue {
					if _, err := c.conn.Exec(db.t.Context(), sql); err != nil {
						mu.Lock()
						failures = append(failures, fmt.Sprintf("%s: %s: %v", name, sql, err))
						mu.Unlock()
					}
					s.pending.Add(-1)
				}
			})
		}
		sessions[name].pending.Add(1)
		sessions[name].queue <- sql
		for !db.settled(sessions) {
			time.Sleep(2 * time.Millisecond)
		}
	}
	for _, s := range sessions {
		close(s.queue)
	}
	running.Wait()
	return failures
}

func (db *database) settled(sessions map[string]*session) bool {
	var blocked []string
	for _, s := range sessions {
		if s.pending.Load() > 0 {
			blocked = append(blocked, fmt.Sprintf("pg_blocking_pids(%d) <> '{}'", s.pid))
		}
	}
	return blocked == nil || db.text("SELECT "+strings.Join(blocked, " AND ")) == "t"
}

// succeeds plays lines of which none may fail.
func (db *database) succeeds(path string, lines ...string) {
	db.t.Helper()
	for _, failure := range db.play(path, lines...) {
		db.t.Error(failure)
	}
}
