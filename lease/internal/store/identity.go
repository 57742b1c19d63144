package store

import (
	"context"
	"strings"
)

// An identity is the SQL that tells one primary from the next. A role needs no
// grant to run it.
type identity struct {
	// server is text that changes when another server becomes the primary.
	server string
	// promoted is 1 if the server may once have been a standby, and otherwise 0.
	promoted string
}

// standby stands for the identity of a PostgreSQL server that is in recovery.
const standby = "standby"

// Each promotion begins a timeline, which a WAL file's name gives at once. The
// control file's copy waits for the next checkpoint.
const postgresTimeline = "CASE WHEN pg_catalog.pg_is_in_recovery() THEN NULL " +
	"ELSE pg_catalog.substr(pg_catalog.pg_walfile_name(pg_catalog.pg_current_wal_lsn()), 1, 8) END"

// The system identifier tells a logical replica from its source.
var postgresIdentity = identity{
	server: "coalesce((SELECT system_identifier::text FROM pg_catalog.pg_control_system()) || '/' || " +
		postgresTimeline + ", '" + standby + "')",
	promoted: "coalesce(" + postgresTimeline + " <> '00000001', true)::int",
}

// Only MySQL runs what is in /*!50700 */, and only MariaDB what is in /*M! */.
// Neither records a promotion, so any sign of replication counts: a server_id
// that someone has set, or transactions from another server.
var mysqlIdentity = identity{
	server: "CAST(CONCAT(@@global.server_id /*!50700 , '/', @@global.server_uuid */) AS BINARY)",
	promoted: "(@@global.server_id <> 1 /*M! OR @@global.gtid_slave_pos <> '' */ " +
		"/*!50700 OR LOCATE(',', @@global.gtid_executed) > 0 " +
		"OR LOCATE(@@global.server_uuid, CONCAT(@@global.gtid_executed, @@global.server_uuid)) > 1 */)",
}

// noIdentity is for SQLite, and for a server that will not give its own.
var noIdentity = identity{server: "CAST('' AS TEXT)", promoted: "CAST(0 AS INTEGER)"}

// checkIdentity does without the identity on a server that lacks its functions
// or forbids them. Any other error may pass, and must not switch off the fence.
func (c *conn) checkIdentity(ctx context.Context) error {
	if c.dialect.identity != postgresIdentity {
		return nil
	}
	_, err := c.exec(ctx, "SELECT {server}")
	const unsupported, undefinedOrDenied, wrongConfiguration = "0A", "42", "55000"
	for _, prefix := range []string{unsupported, undefinedOrDenied, wrongConfiguration} {
		if strings.HasPrefix(sqlState(err), prefix) {
			without := *c.dialect
			without.identity = noIdentity
			c.dialect = &without
			return nil
		}
	}
	return err
}

// MissesFailovers reports whether the database is a server that has no identity.
// It is known once any call has succeeded.
func (s *Store) MissesFailovers() bool {
	return s.dialect != nil && s.dialect.remote && s.dialect.identity == noIdentity
}
