package trigger

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// createSlots makes the sequences of next_id. Those that exist keep their place, so that no ID repeats.
var createSlots = []string{
	"CREATE SEQUENCE IF NOT EXISTS snowkey.slots",
	"CREATE SEQUENCE IF NOT EXISTS snowkey.slots_version START 2",
	"SELECT nextval('snowkey.slots_version') WHERE pg_sequence_last_value('snowkey.slots_version') IS NULL",
}

// grantNextID lets every writer call next_id, as a column default.
var grantNextID = []string{
	"GRANT USAGE ON SCHEMA snowkey TO PUBLIC",
	"GRANT EXECUTE ON FUNCTION snowkey.next_id() TO PUBLIC",
}

// NextID returns those statements of Shared that make snowkey.next_id().
func NextID(bits run.Bits) ([]string, error) {
	var sql sqltext.Statements
	sql.Add(createSlots...)
	sql.Try(sqltext.Render(templates, "next_id", newNextID(expr.Bits(bits))))
	sql.Add(grantNextID...)
	sql.Try(closeTables("slots", "slots_version"))
	return sql.Result()
}
