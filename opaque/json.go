package opaque

import "encoding/json"

const jsonNull = "null"

// UnmarshalJSON reads a string that holds what [Parse] takes. JSON's null leaves
// the ID as it is.
func (id *ID) UnmarshalJSON(data []byte) error {
	if len(data) == uuidLen+2 && data[0] == '"' && data[uuidLen+1] == '"' {
		if sealed, ok := parseHyphenated(data[1 : uuidLen+1]); ok {
			return id.setUnlessFailed(open(sealed))
		}
	}
	if string(data) == jsonNull {
		return nil
	}
	var text string
	if json.Unmarshal(data, &text) != nil {
		return notTextError(string(data))
	}
	return id.UnmarshalParam(text)
}
