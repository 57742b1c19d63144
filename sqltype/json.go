package sqltype

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
)

const jsonNull = "null"

// MarshalJSON returns the ID as a JSON string of decimal digits.
func (id ID) MarshalJSON() ([]byte, error) {
	if id <= 0 {
		return []byte(`"` + id.String() + `"`), nil
	}
	// A fixed 24 digits, eight at a time, beat strconv's loop and its copy.
	b, n := new([25]byte), uint64(id)
	binary.LittleEndian.PutUint64(b[0:], eightDigits(n/1e16))
	binary.LittleEndian.PutUint64(b[8:], eightDigits(n/1e8%1e8))
	binary.LittleEndian.PutUint64(b[16:], eightDigits(n%1e8))
	quote := 4 // an ID has at most 19 digits
	for b[quote+1] == '0' {
		quote++
	}
	b[quote], b[24] = '"', '"'
	return b[quote:], nil
}

// eightDigits spells n, which is below 1e8, in the bytes of a word, first
// digit lowest. Each step halves every group of digits at once, dividing by
// 100 and then by 10 through a multiplication and a shift.
func eightDigits(n uint64) uint64 {
	n = n/1e4 | n%1e4<<32
	high := n * 10486 >> 20 & 0x0000007f_0000007f
	n = high | (n-high*100)<<16
	high = n * 103 >> 10 & 0x000f_000f_000f_000f
	return high | (n-high*10)<<8 | 0x30303030_30303030
}

// UnmarshalJSON reads a quoted or a bare integer, exactly. JSON's null leaves
// the ID as it is.
func (id *ID) UnmarshalJSON(data []byte) error {
	if parsed, ok := parseDecimal(trimQuotes(data)); ok {
		*id = parsed
		return nil
	}
	if string(data) == jsonNull {
		return nil
	}
	return setDecimal(id, jsonText(data))
}

func trimQuotes(data []byte) []byte {
	if n := len(data); n >= 2 && data[0] == '"' && data[n-1] == '"' {
		return data[1 : n-1]
	}
	return data
}

// jsonText returns the contents of a JSON string, or any other value as written.
func jsonText(data []byte) string {
	if bytes.IndexByte(data, '\\') >= 0 {
		// The copy keeps the caller's buffer from escaping to the heap.
		var unescaped string
		if json.Unmarshal(bytes.Clone(data), &unescaped) == nil {
			return unescaped
		}
	}
	return string(trimQuotes(data))
}
