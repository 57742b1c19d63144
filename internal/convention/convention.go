// Package convention holds what a migration and the packages that work beside
// it must agree on. Databases store these names, so they never change.
package convention

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// LegacyColumn is where a migrated row keeps its old key.
	LegacyColumn = "legacy_uuid"

	// ReservedNodes is how many nodes at the top of a layout belong to migrations.
	ReservedNodes = 2

	// MaxName is the most bytes that PostgreSQL keeps of a name.
	MaxName = 63
)

// Suffixed appends suffix to name, first cutting name so that the whole fits MaxName.
func Suffixed(name, suffix string) string {
	if room := MaxName - len(suffix); len(name) > room {
		for room > 0 && !utf8.RuneStart(name[room]) {
			room--
		}
		name = name[:room]
	}
	return name + suffix
}

// Interim returns the name of something that a migration adds beside name and
// later renames or drops. The kind and the serial number make it unique.
func Interim(name, kind string, serial int) string {
	return Suffixed(name, "_snowkey_"+kind+strconv.Itoa(serial))
}

// IsReplacement reports whether candidate is the interim name of the bigint
// index that will replace the index called name. Long names are cut, so one
// candidate can match several names that start alike.
func IsReplacement(candidate, name string) bool {
	withoutSerial := strings.TrimRight(candidate, "0123456789")
	serial, err := strconv.Atoi(candidate[len(withoutSerial):])
	return err == nil && candidate == Interim(name, "new", serial)
}
