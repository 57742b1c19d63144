package model

// The usual search path is the one that users' own code expects: their checks, index functions and event triggers.
const (
	// UsualPathSetting holds it on each of the migration's connections.
	UsualPathSetting = "snowkey.usual_path"
	// UseUsualPathSQL gives it to the rest of a transaction.
	UseUsualPathSQL = "SELECT set_config('search_path', current_setting('" + UsualPathSetting + "'), true)"
)

// PinMark ends every search path that a migration has given to a function. It stands in users' schemas,
// so it never changes. No schema can have this name.
const PinMark = "pg_snowkey_pin"

// Function is one of the user's that a migration must alter.
type Function struct {
	Signature string
	// Pin, if set, is the search path that it is given, unless it has one of its own.
	Pin []string
	// Relations are the tables and views whose swap makes every session compile it again.
	Relations []Name
}
