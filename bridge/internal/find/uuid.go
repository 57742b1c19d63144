// Package find locates UUIDs in requests and responses. It changes nothing, and
// knows nothing of the map.
package find

import "strings"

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
	UUID       string // in lower case
}

// asValue returns the value from start to end, which reads as decoded, if that is a UUID.
func asValue[T string | []byte](start, end int, decoded T) (Value, bool) {
	if len(decoded) != UUIDLen || !beginsUUID(decoded) {
		return Value{}, false
	}
	return Value{Start: start, End: end, UUID: strings.ToLower(string(decoded))}, true
}
