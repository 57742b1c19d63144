package convention

// On MySQL and MariaDB a migration keeps three tables in the application's database. The new
// application works in a second database, where views stand for every table that it does not own.
const (
	// BigintSuffix turns the name of the application's database into that of the second one.
	BigintSuffix = "_bigint"

	// StateTable has a name and a value in each row. The row "phase" holds the phase, and the row "map"
	// a number that changes whenever a pair may have been dropped.
	StateTable = "snowkey_migration"
	// MapByUUID has the columns uuid and id. A UUID is 16 bytes in the standard order.
	MapByUUID = "snowkey_map_by_uuid"
	// MapByID holds the same pairs, and the spelling of each text key that is not in lower case.
	MapByID = "snowkey_map_by_id"
)
