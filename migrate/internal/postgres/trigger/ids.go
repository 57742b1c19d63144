package trigger

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// clockLag is how far next_id may fall behind the clock before it takes its slow path.
const clockLag = 10_000_000 // nanoseconds

// draw is the usual path of next_id, which a shortcut repeats to save a call. It needs the variables
// snowkey_version and snowkey_slot.
type draw struct {
	// Draw takes a slot. If Usable is true afterwards, ID is its ID; if not, the slot is left unused.
	Draw, Usable, ID string
}

func newDraw(b expr.Bits) draw {
	const version, slot = "pg_catalog.pg_sequence_last_value('snowkey.slots_version')", "snowkey_slot"
	tickMicros := b.TickNanos / 1000
	stale := expr.Op(fmt.Sprintf("pg_catalog.to_timestamp(%de-6)", b.EpochMicros+(clockLag/b.TickNanos+1)*tickMicros), "+",
		expr.Op(fmt.Sprintf("interval '%d microseconds'", tickMicros), "*", b.Tick(slot)))
	return draw{
		Draw: "snowkey_version := " + version + ";\n        " + slot + " := pg_catalog.nextval('snowkey.slots');\n        ",
		Usable: strings.Join([]string{
			// The version only grows, so an odd one, rounded down, cannot equal a later reading.
			expr.Op(expr.Op("snowkey_version", "&", "(-2)"), "=", version),
			expr.Op("pg_catalog.clock_timestamp()", "<", stale),
			expr.Op(slot, "<=", fmt.Sprint(b.LastSlot())),
		}, "\n            AND "),
		ID: b.ID(slot, b.SQLNode()),
	}
}

func function(signature, attributes, body string) string {
	return "CREATE OR REPLACE FUNCTION " + signature + " LANGUAGE plpgsql " + attributes + " AS " + sqltext.Dollar("\n"+body+"\n")
}

// HelperFunctions are those that only the triggers and the backfill call.
const HelperFunctions = "snowkey.pair(text, bigint, boolean), snowkey.claim(bigint), snowkey.draw_id()"

// Shared returns the statements that make the functions that all tables share.
func Shared(p *model.Plan) ([]string, error) {
	b := expr.Bits(p.Bits)
	nextID, err := sqltext.Render(templates, "next_id", struct {
		draw
		Clock    string
		LastSlot int64
	}{newDraw(b), b.Slot(expr.Op("pg_catalog.date_part('epoch', pg_catalog.clock_timestamp())", "*", "1e6")), b.LastSlot()})
	if err != nil {
		return nil, err
	}
	pair, err := sqltext.Render(templates, "pair", struct{ FromSQL string }{b.HasNode("new_key", b.SQLNode())})
	return []string{
		"CREATE SEQUENCE IF NOT EXISTS snowkey.slots",
		"CREATE SEQUENCE IF NOT EXISTS snowkey.slots_version START 2",
		"SELECT nextval('snowkey.slots_version') WHERE pg_sequence_last_value('snowkey.slots_version') IS NULL",
		// A SET clause would make every insert that takes a default pay for a change of search path.
		function("snowkey.next_id() RETURNS bigint", "SECURITY DEFINER", nextID),
		// The triggers' twin, without the change of rights. Any release that reads format 1 may call it.
		function("snowkey.draw_id() RETURNS bigint", "", nextID),
		"GRANT EXECUTE ON FUNCTION snowkey.next_id() TO PUBLIC",
		"GRANT USAGE ON SCHEMA snowkey TO PUBLIC",
		function("snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean)", "", pair),
		// A row that is inserted and deleted makes the next inserter of its key wait for this
		// transaction. Unlike advisory locks, any number of them fit.
		"CREATE UNLOGGED TABLE IF NOT EXISTS snowkey.claims (hash bigint PRIMARY KEY)",
		function("snowkey.claim(key bigint) RETURNS void", "",
			"DECLARE place tid;\nBEGIN\n    INSERT INTO snowkey.claims VALUES (key) RETURNING ctid INTO place;\n    DELETE FROM snowkey.claims WHERE ctid = place;\nEND"),
		"REVOKE ALL ON FUNCTION " + HelperFunctions + " FROM PUBLIC",
		// Default privileges may have let others write these. Reading stays, for backups.
		doBlock(`DECLARE r record; BEGIN FOR r IN SELECT DISTINCT c.oid::regclass AS rel, privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role ` +
			`FROM pg_class c, aclexplode(relacl) WHERE relnamespace = 'snowkey'::regnamespace AND grantee <> relowner AND privilege_type <> 'SELECT' ` +
			`AND relname IN ('map', 'claims', 'slots', 'slots_version', 'migration', 'migration_steps') ` +
			`LOOP EXECUTE format('REVOKE %s ON %s FROM %s', r.privilege_type, r.rel, r.role); END LOOP; END`),
	}, err
}

func doBlock(body string) string { return "DO " + sqltext.Dollar(" "+body+" ") }
