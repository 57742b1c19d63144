package report

import "fmt"

// The sizes of the work.
const (
	IDsPerMillisecond = 4096 // the default layout's limit
	BurstSize         = 1_000_000
	BatchSize         = 1000
	InsertedRows      = 3_000_000
)

// The cases.
const (
	NextAlone       = "next, 1 goroutine"
	NextShared      = "next, 100 goroutines"
	SustainedAlone  = "sustained, 1 goroutine"
	SustainedShared = "sustained, 100 goroutines"
	Burst           = "burst"
	Encode          = "JSON encode"
	Decode          = "JSON decode"
	Inserts         = "inserts"
)

// The ORMs and databases of [Create].
const (
	GORM     = "GORM"
	Ent      = "ent"
	Postgres = "PostgreSQL"
	SQLite   = "SQLite"
)

// Create names the case of an ORM that stores so many rows in a call.
func Create(orm, database string, rows int) string {
	if rows == 1 {
		return fmt.Sprintf("%s on %s, one row", orm, database)
	}
	return fmt.Sprintf("%s on %s, %s rows", orm, database, number(float64(rows)))
}

// The contenders.
const (
	Snowkey   = "Snowkey"
	BareSwap  = "clock read and swap"
	Bwmarrin  = "bwmarrin/snowflake"
	Sonyflake = "sonyflake"
	ULID      = "ULID"
	XID       = "xid"
	UUIDv4    = "UUIDv4"
	UUIDv7    = "UUIDv7"
	UUIDText  = "UUIDv4 as text"
	Serial    = "bigserial"
	Preset    = "preset IDs"
)

// The figures.
const (
	Nanos       = "ns"     // for one operation
	Allocs      = "allocs" // for one operation
	Cores       = "cores"  // processor time over elapsed time
	AheadMillis = "ahead_ms"
	IndexMiB    = "index_mib"
	TableMiB    = "table_mib"

	ratio     = "ratio" // the contender's time over Snowkey's, within a round
	ratioLow  = "ratio_low"
	ratioHigh = "ratio_high"
)
