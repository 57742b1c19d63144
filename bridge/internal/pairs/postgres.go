package pairs

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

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

// postgres reads the table snowkey.map.
type postgres struct{}

func (postgres) scanPairs(ctx context.Context, conn *sql.Conn, want wanted, seen *state, found cache) error {
	finalized := "false"
	if seen.access.toPhase {
		finalized = isFinalized
	}
	condition, values := byUUID, want.uuids
	if len(want.ids) > 0 {
		condition, values = byID, want.ids
	}
	array := "{" + strings.Join(values, ",") + "}" // neither IDs nor UUIDs need quotes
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
		if err := rows.Scan(&seen.version, &seen.finalized, &seen.highest, &id, &uuid); err != nil {
			return err
		}
		if id != 0 {
			found.add(id, uuid)
		}
	}
	return rows.Err()
}

func (postgres) checkAccess(ctx context.Context, conn *sql.Conn, known access) (access, error) {
	if known.toMap {
		return known, nil
	}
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
