// Package opaque holds an ID that is a bigint in SQL and a version 4 UUID
// everywhere else. Only the holder of a secret key can make such a UUID, or
// read the number in it, so clients can neither guess IDs nor date them.
//
// Set the key once, at start-up, and put [ID] where uuid.UUID was:
//
//	err := opaque.SetKeys(os.Getenv("SNOWKEY_KEYS"))
//
// *ID and [NullID] serve nullable columns, and [Array] serves "= ANY($1)".
// The package does no I/O, and needs only the standard library.
package opaque

import (
	"cmp"

	"github.com/snowkey-go/snowkey/sqltype"
)

// ID is a Snowflake ID that shows itself only sealed, as a UUID. IDs can be
// compared with ==. The zero ID means that none has been assigned, and is the
// nil UUID.
//
// It is an array, as uuid.UUID is, because libraries that go by a type's kind
// convert an integer behind its back, and take a struct for always present.
// Its bytes mean nothing outside the process: store or send it through its methods.
type ID [8]octet

// Of returns the ID that has the given number. It needs no key.
func Of(id sqltype.ID) ID {
	masked := mask(uint64(id))
	var result ID
	for i := range result {
		result[i] = octet(masked >> (56 - 8*i))
	}
	return result
}

// Number returns what the database stores. It needs no key. Keep it from clients.
func (id ID) Number() sqltype.ID {
	var masked uint64
	for _, b := range id {
		masked = masked<<8 | uint64(b)
	}
	return sqltype.ID(unmask(masked))
}

// Compare returns -1, 0 or +1 as id comes before, with or after other in
// ORDER BY. That is the order of creation, which the UUIDs do not show.
func (id ID) Compare(other ID) int { return cmp.Compare(id.Number(), other.Number()) }
