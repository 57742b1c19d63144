package sqltype

import (
	"bytes"
	"encoding/json"
	"strconv"
)

const jsonNull = "null"

// MarshalJSON returns the ID as a JSON string of decimal digits.
func (id ID) MarshalJSON() ([]byte, error) {
	b := make([]byte, 0, maxDigits+len(`""`))
	b = append(b, '"')
	b = strconv.AppendInt(b, int64(id), 10)
	return append(b, '"'), nil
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
