// Package find locates UUIDs in requests and responses. It changes nothing, and
// knows nothing of the map.
package find

import (
	"iter"
	"strings"

	"github.com/snowkey-go/snowkey/sqltype"
)

// uuidShape has an x for each hex digit.
const uuidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

// UUIDLen is the length of an old UUID and of a sealed one alike.
const UUIDLen = len(uuidShape)

// beginsUUID reports whether text is a UUID, or the start of one.
func beginsUUID[T string | []byte](text T) bool {
	if len(text) > UUIDLen {
		return false
	}
	for i := range len(text) {
		c := text[i]
		isHex := '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F'
		if wantHex := uuidShape[i] == 'x'; wantHex && !isHex || !wantHex && c != '-' {
			return false
		}
	}
	return true
}

// A Value is a whole value of a request that is a UUID.
type Value struct {
	Start, End int    // where it stands, escapes included
	UUID       string // hyphenated, and in lower case
}

// The lengths of the other spellings that Go's UUID packages take.
const (
	bareLen   = UUIDLen - len("----")
	bracedLen = UUIDLen + len("{}")
	urnLen    = UUIDLen + len("urn:uuid:")
)

// asValue returns the value from start to end, which reads as decoded, if that is a UUID.
func asValue(start, end int, decoded string) (Value, bool) {
	if n := len(decoded); n != UUIDLen && n != bareLen && n != bracedLen && n != urnLen {
		return Value{}, false // spares most values the making of an error
	}
	key, _ := sqltype.ParseKey(decoded) // the zero Key on an error
	uuid, ok := key.UUID()
	return Value{Start: start, End: end, UUID: uuid}, ok
}

// Anywhere yields the hyphenated UUIDs that stand anywhere in text.
func Anywhere(text string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for start := 0; start+UUIDLen <= len(text); start++ {
			candidate := text[start : start+UUIDLen]
			if !beginsUUID(candidate) {
				continue
			}
			if !yield(Value{Start: start, End: start + UUIDLen, UUID: strings.ToLower(candidate)}) {
				return
			}
			start += UUIDLen - 1
		}
	}
}
