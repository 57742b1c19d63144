package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/sqltext"
)

// ZeroUUID is what Go's UUID types write for a reference that is not set.
const ZeroUUID = "00000000-0000-0000-0000-000000000000"

// clockLag is how far next_id may fall behind the clock before it takes its slow path.
const clockLag = 10_000_000 // nanoseconds

// bits writes a layout as SQL. The layout's top node is for old rows, and the next for next_id.
// What next_id and the shortcuts use is qualified, since they run on the caller's search path.
type bits model.Bits

func (b bits) seedNode() int64 { return b.Node.Max() }
func (b bits) sqlNode() int64  { return b.Node.Max() - 1 }

// slot returns the first slot of the tick that holds a time in Unix microseconds.
func (b bits) slot(micros string) string {
	elapsed := op("("+micros+")::bigint", "-", fmt.Sprintf("(%d)", b.EpochMicros))
	return op(op(elapsed, "/", fmt.Sprint(b.TickNanos/1000)), "<<", fmt.Sprint(b.Seq.Width))
}

func (b bits) tick(slot string) string { return op(slot, ">>", fmt.Sprint(b.Seq.Width)) }

func (b bits) id(slot string, node int64) string {
	seq := op(slot, "&", fmt.Sprint(b.Seq.Max()))
	if b.Seq.Shift > 0 {
		seq = op(seq, "<<", fmt.Sprint(b.Seq.Shift))
	}
	return op(op(op(b.tick(slot), "<<", fmt.Sprint(b.Time.Shift)), "|", fmt.Sprint(node<<b.Node.Shift)), "|", seq)
}

func (b bits) slotOf(id string) string {
	return fmt.Sprintf("(((%[1]s >> %d) << %d) | ((%[1]s >> %[4]d) & %d))", id, b.Time.Shift, b.Seq.Width, b.Seq.Shift, b.Seq.Max())
}

func (b bits) hasNode(id string, node int64) string {
	return fmt.Sprintf("((%s >> %d) & %d) = %d", id, b.Node.Shift, b.Node.Max(), node)
}

func (b bits) lastSlot() int64 { return b.Time.Max()<<b.Seq.Width | b.Seq.Max() }

// draw is the usual path of next_id, which a shortcut repeats to save a call. It needs the variables
// snowkey_version and snowkey_slot.
type draw struct {
	// Draw takes a slot. If Usable is true afterwards, ID is its ID; if not, the slot is left unused.
	Draw, Usable, ID string
}

func (b bits) draw() draw {
	const version, slot = "pg_catalog.pg_sequence_last_value('snowkey.slots_version')", "snowkey_slot"
	tickMicros := b.TickNanos / 1000
	stale := op(fmt.Sprintf("pg_catalog.to_timestamp(%de-6)", b.EpochMicros+(clockLag/b.TickNanos+1)*tickMicros), "+",
		op(fmt.Sprintf("interval '%d microseconds'", tickMicros), "*", b.tick(slot)))
	return draw{
		Draw: "snowkey_version := " + version + ";\n        " + slot + " := pg_catalog.nextval('snowkey.slots');\n        ",
		Usable: strings.Join([]string{
			// The version only grows, so an odd one, rounded down, cannot equal a later reading.
			op(op("snowkey_version", "&", "(-2)"), "=", version),
			op("pg_catalog.clock_timestamp()", "<", stale),
			op(slot, "<=", fmt.Sprint(b.lastSlot())),
		}, "\n            AND "),
		ID: b.id(slot, b.sqlNode()),
	}
}

func function(signature, attributes, body string) string {
	return "CREATE OR REPLACE FUNCTION " + signature + " LANGUAGE plpgsql " + attributes + " AS " + sqltext.Dollar("\n"+body+"\n")
}

// helperFunctions are those that only the triggers and the backfill call.
const helperFunctions = "snowkey.pair(text, bigint, boolean), snowkey.claim(bigint), snowkey.draw_id()"

// machinery returns the statements that make the functions that all tables share.
func machinery(p *model.Plan) []string {
	b := bits(p.Bits)
	nextID := render("next_id", struct {
		draw
		Clock    string
		LastSlot int64
	}{b.draw(), b.slot(op("pg_catalog.date_part('epoch', pg_catalog.clock_timestamp())", "*", "1e6")), b.lastSlot()})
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
		function("snowkey.pair(INOUT old_key text, INOUT new_key bigint, defaulted boolean)", "",
			render("pair", struct{ FromSQL string }{b.hasNode("new_key", b.sqlNode())})),
		// A row that is inserted and deleted makes the next inserter of its key wait for this
		// transaction. Unlike advisory locks, any number of them fit.
		"CREATE UNLOGGED TABLE IF NOT EXISTS snowkey.claims (hash bigint PRIMARY KEY)",
		function("snowkey.claim(key bigint) RETURNS void", "",
			"DECLARE place tid;\nBEGIN\n    INSERT INTO snowkey.claims VALUES (key) RETURNING ctid INTO place;\n    DELETE FROM snowkey.claims WHERE ctid = place;\nEND"),
		"REVOKE ALL ON FUNCTION " + helperFunctions + " FROM PUBLIC",
		// Default privileges may have let others write these. Reading stays, for backups.
		do(`DECLARE r record; BEGIN FOR r IN SELECT DISTINCT c.oid::regclass AS rel, privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role ` +
			`FROM pg_class c, aclexplode(relacl) WHERE relnamespace = 'snowkey'::regnamespace AND grantee <> relowner AND privilege_type <> 'SELECT' ` +
			`AND relname IN ('map', 'claims', 'slots', 'slots_version', 'migration', 'migration_steps') ` +
			`LOOP EXECUTE format('REVOKE %s ON %s FROM %s', r.privilege_type, r.rel, r.role); END LOOP; END`),
	}
}

// Purge returns the statements that drop the map and the ID function.
func Purge() []string {
	return []string{
		"DROP TABLE IF EXISTS snowkey.map",
		"DROP FUNCTION IF EXISTS snowkey.next_id()",
		"DROP SEQUENCE IF EXISTS snowkey.slots, snowkey.slots_version",
	}
}

// IsBlank returns the test for a value that stands for no reference.
func IsBlank(c *model.Column, value string) string {
	if c.IsText() {
		return fmt.Sprintf("%s IN ('', '%s')", value, ZeroUUID)
	}
	return fmt.Sprintf("%s = '%s'", value, ZeroUUID)
}

// asUUID casts a column's value, giving NULL for the empty string.
func asUUID(c *model.Column, value string) string {
	if c.IsText() {
		return "nullif(" + value + ", '')::uuid"
	}
	return value
}
