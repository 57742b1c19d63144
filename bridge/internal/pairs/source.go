package pairs

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"time"

	"github.com/snowkey-go/snowkey/internal/pool"
)

// A source is the map as one kind of database keeps it.
type source interface {
	// checkAccess brings what is known up to date, and fails if there is a map that may not be
	// read. Once there has been a map, it never reports none: clients hold its UUIDs.
	checkAccess(ctx context.Context, conn *sql.Conn, known access) (access, error)
	// scanPairs reads the pairs and the map's state, with one query.
	scanPairs(ctx context.Context, conn *sql.Conn, want wanted, seen *state, found cache) error
}

// wanted holds IDs in decimal, or else UUIDs.
type wanted struct{ ids, uuids []string }

// access says what exists and may be read. Without the phase, the map is taken
// to be growing, which costs only queries.
type access struct {
	toMap, toPhase bool
	blind          bool      // the account would not see a map if there were one
	asOf           time.Time // when the checks that are too slow for every lookup last ran
}

// detect returns nil for SQLite, which has no map, but on which a team may run its tests.
func detect(ctx context.Context, connections *pool.Borrower) (found source, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = connections.Use(ctx, func(conn *sql.Conn) error {
		answers := func(probe string) bool {
			_, err := conn.ExecContext(ctx, probe)
			return err == nil
		}
		switch _, err := conn.ExecContext(ctx, "SELECT pg_catalog.version()"); {
		case err == nil:
			found = postgres{}
		case answers("SELECT @@sql_mode"):
			found = mysql{}
		case !answers("SELECT sqlite_version()"):
			return fmt.Errorf("the database does not answer as PostgreSQL, MySQL or SQLite would: %w", err)
		}
		return nil
	})
	return found, err
}

// fetch looks up IDs or UUIDs, and caches the pairs that it finds.
func (m *Map) fetch(ctx context.Context, want wanted) (cache, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	m.queries.Add(1)
	m.mu.RLock()
	seen := state{access: m.state.access, asOf: time.Now()}
	m.mu.RUnlock()

	found := newCache(math.MaxInt)
	err := m.connections.Use(ctx, func(conn *sql.Conn) (err error) {
		if seen.access, err = m.source.checkAccess(ctx, conn, seen.access); err != nil || !seen.access.toMap {
			return err
		}
		return m.source.scanPairs(ctx, conn, want, &seen, found)
	})
	if err != nil {
		return cache{}, err
	}
	m.remember(seen, found)
	return found, nil
}
