package pairs

import (
	"context"
	"database/sql"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/internal/pool"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Every lookup brings the map's state along, from the same snapshot. A
// spelling must differ only in letter case, for it takes a sealed UUID's place.
const (
	selectPairs = `SELECT state.*, coalesce(m.id, 0),
	CASE WHEN lower(m.spelling) = m.uuid::text THEN m.spelling ELSE coalesce(m.uuid::text, '') END
FROM (SELECT 'snowkey.map'::regclass::oid::bigint, %s, (SELECT coalesce(max(id), 0) FROM snowkey.map)) state
LEFT JOIN snowkey.map m ON %s`

	isFinalized = "EXISTS (SELECT FROM snowkey.migration WHERE phase = 'finalized')"
	byID        = "m.id = ANY ($1::text::bigint[])"
	byUUID      = "m.uuid = ANY ($1::text::uuid[])"
)

// This needs no rights on the schema, as to_regclass would.
const selectReadable = `SELECT current_user::text, relname::text,
	pg_catalog.has_schema_privilege(n.oid, 'USAGE') AND pg_catalog.has_table_privilege(c.oid, 'SELECT')
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE n.nspname = 'snowkey' AND c.relname IN ('map', 'migration')`

// isPostgres tells the one database that can have a map from the others that
// Snowkey serves, on which a team may run its tests.
func isPostgres(ctx context.Context, connections *pool.Borrower) (postgres bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err = connections.Use(ctx, func(conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, "SELECT pg_catalog.version()")
		if postgres = err == nil; postgres {
			return nil
		}
		for _, probe := range []string{"SELECT @@sql_mode", "SELECT sqlite_version()"} {
			if _, err := conn.ExecContext(ctx, probe); err == nil {
				return nil
			}
		}
		return fmt.Errorf("the database does not answer as PostgreSQL, MySQL or SQLite would: %w", err)
	})
	return postgres, err
}

// fetch looks up IDs or UUIDs, and caches the pairs that it finds.
func (m *Map) fetch(ctx context.Context, condition string, wanted []string) (cache, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	m.queries.Add(1)
	m.mu.RLock()
	seen := state{access: m.state.access, asOf: time.Now()}
	m.mu.RUnlock()

	found := newCache(math.MaxInt)
	err := m.connections.Use(ctx, func(conn *sql.Conn) (err error) {
		// Once there has been a map, its absence is an error: clients hold its UUIDs.
		if !seen.access.toMap {
			if seen.access, err = checkAccess(ctx, conn); err != nil || !seen.access.toMap {
				return err
			}
		}
		return scanPairs(ctx, conn, condition, wanted, &seen, found)
	})
	if err != nil {
		return cache{}, err
	}
	m.remember(seen, found)
	return found, nil
}

func scanPairs(ctx context.Context, conn *sql.Conn, condition string, wanted []string, seen *state, found cache) error {
	finalized := "false"
	if seen.access.toPhase {
		finalized = isFinalized
	}
	array := "{" + strings.Join(wanted, ",") + "}" // neither IDs nor UUIDs need quotes
	rows, err := conn.QueryContext(ctx, fmt.Sprintf(selectPairs, finalized, condition), array)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			id   sqltype.ID
			uuid string
		)
		if err := rows.Scan(&seen.table, &seen.finalized, &seen.highest, &id, &uuid); err != nil {
			return err
		}
		if id != 0 {
			found.add(id, uuid)
		}
	}
	return rows.Err()
}

// access says what exists and may be read. Without the phase, the map is taken
// to be growing, which costs only queries.
type access struct{ toMap, toPhase bool }

// checkAccess fails if there is a map that the role may not read.
func checkAccess(ctx context.Context, conn *sql.Conn) (access, error) {
	rows, err := conn.QueryContext(ctx, selectReadable)
	if err != nil {
		return access{}, err
	}
	defer rows.Close()
	readable := map[string]bool{}
	for rows.Next() {
		var (
			role, table string
			allowed     bool
		)
		if err := rows.Scan(&role, &table, &allowed); err != nil {
			return access{}, err
		}
		if readable[table] = allowed; table == "map" && !allowed {
			return access{}, fmt.Errorf("the role may not read it; have its owner run: "+
				"GRANT USAGE ON SCHEMA snowkey TO %[1]q; GRANT SELECT ON snowkey.map, snowkey.migration TO %[1]q", role)
		}
	}
	return access{toMap: readable["map"], toPhase: readable["migration"]}, rows.Err()
}
