package trigger

import (
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

const (
	pairFunction  = "snowkey.pair(text, bigint, boolean)"
	claimFunction = "snowkey.claim(bigint)"

	idsOfFunction      = "snowkey.ids_of(text[], boolean)"
	uuidsOfFunction    = "snowkey.uuids_of(bigint[], text)"
	shapedLikeFunction = "snowkey.shaped_like(text[], text[])"
)

// HelperFunctions lists the functions that only a migration under way calls, for DROP FUNCTION
// IF EXISTS. Only a migration that began in format 1 has draw_id, and only one with arrays the last three.
const HelperFunctions = pairFunction + ", " + claimFunction + ", snowkey.draw_id(), " +
	idsOfFunction + ", " + uuidsOfFunction + ", " + shapedLikeFunction

// Shared returns the statements that make the functions that all tables share.
func Shared(p *model.Plan) ([]string, error) {
	bits := expr.Bits(p.Bits)
	var sql sqltext.Statements
	sql.Add(createSlots...)
	sql.Add("CREATE UNLOGGED TABLE IF NOT EXISTS snowkey.claims (hash bigint PRIMARY KEY)")
	sql.Try(sqltext.Render(templates, "next_id", newNextID(bits)))
	sql.Try(sqltext.Render(templates, "pair", bits))
	sql.Try(sqltext.Render(templates, "claim_function", struct{}{}))
	if p.HasArrays() {
		sql.TryAll(arrayFunctions())
	}
	sql.Add(grantNextID...)
	sql.Try(closeFunctions(pairFunction, claimFunction))
	sql.Try(closeTables("map", "claims", "slots", "slots_version", "migration", "migration_steps"))
	return sql.Result()
}

// arrayFunctions returns the statements that make the functions that convert arrays.
func arrayFunctions() ([]string, error) {
	var sql sqltext.Statements
	sql.Try(sqltext.Render(templates, "shaped_like", struct{}{}))
	sql.Try(sqltext.Render(templates, "ids_of", struct{}{}))
	sql.Try(sqltext.Render(templates, "uuids_of", struct{}{}))
	sql.Try(closeFunctions(idsOfFunction, uuidsOfFunction))
	// The readers of wrappers call this one. It touches no table.
	sql.Add("GRANT EXECUTE ON FUNCTION " + shapedLikeFunction + " TO PUBLIC")
	return sql.Result()
}

// closeFunctions returns the statement that leaves functions, if they exist, to their owner alone.
// A role that may execute a trigger function could attach it to its own table, and so write to the map.
func closeFunctions(signatures ...string) (string, error) {
	return sqltext.RenderBlock(templates, "close_functions", signatures)
}

// closeTables returns the statement that lets only their owner change tables and sequences of the schema snowkey.
func closeTables(names ...string) (string, error) {
	return sqltext.RenderBlock(templates, "close_tables", names)
}

// clockLag is how far next_id may fall behind the clock before it moves its sequence forward.
const clockLag = 10 * time.Millisecond

// nextID is what sql/next_id.sql needs.
type nextID struct {
	expr.Bits
	LockClass int
	// FirstSlotStaleMicros is the Unix time from which the epoch's own tick is too far behind the clock.
	FirstSlotStaleMicros int64
}

func newNextID(bits expr.Bits) nextID {
	ticks := clockLag.Nanoseconds()/bits.TickNanos + 1
	return nextID{
		Bits:                 bits,
		LockClass:            model.LockClass,
		FirstSlotStaleMicros: bits.EpochMicros + ticks*bits.TickMicros(),
	}
}
