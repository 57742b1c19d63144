package find

import (
	"bytes"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Sealed is a sealed UUID in a response.
type Sealed struct {
	Start int
	ID    sqltype.ID
}

// AllSealed returns the sealed UUIDs that stand anywhere in text. They need no
// delimiters, because the seal proves that they are ours.
func AllSealed(text []byte) []Sealed {
	const firstHyphen = 8
	var found []Sealed
	for start := 0; start+UUIDLen <= len(text); {
		skip := bytes.IndexByte(text[start+firstHyphen:], '-')
		if start += skip; skip < 0 || start+UUIDLen > len(text) {
			break
		}
		candidate := text[start : start+UUIDLen]
		var id opaque.ID
		hyphenated := candidate[13] == '-' && candidate[18] == '-' && candidate[23] == '-'
		if !hyphenated || id.UnmarshalText(candidate) != nil {
			start++
			continue
		}
		found = append(found, Sealed{Start: start, ID: id.Number()})
		start += UUIDLen
	}
	return found
}

// Settled returns how much of a stream's text can be sent. The rest may be the
// start of a UUID that a later write completes. The UUIDs that were found in the
// text are settled.
func Settled(text []byte, found []Sealed) int {
	start := max(len(text)-UUIDLen+1, 0)
	if len(found) > 0 {
		start = max(start, found[len(found)-1].Start+UUIDLen)
	}
	for !beginsUUID(text[start:]) {
		start++
	}
	return start
}
