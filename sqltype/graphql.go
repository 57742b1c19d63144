package sqltype

import (
	"encoding/json"
	"fmt"
	"io"
)

// MarshalGQL writes the ID as a string, for gqlgen.
func (id ID) MarshalGQL(w io.Writer) { writeGQL(w, id) }

// UnmarshalGQL reads a GraphQL string or integer, for gqlgen. It refuses a
// float, which may have lost digits already.
func (id *ID) UnmarshalGQL(v any) error {
	text, err := gqlText(v)
	if err != nil {
		return err
	}
	return setDecimal(id, text)
}

// writeGQL drops errors: gqlgen's interface has no way to report one, and its
// writer is a buffer.
func writeGQL(w io.Writer, v json.Marshaler) {
	b, _ := v.MarshalJSON()
	_, _ = w.Write(b)
}

func gqlText(v any) (string, error) {
	switch v := v.(type) {
	case string:
		return v, nil
	case json.Number, int, int32, int64, uint64, ID:
		return fmt.Sprint(v), nil
	case float32, float64:
		return "", floatError(v)
	}
	return "", invalid(fmt.Sprint(v), fmt.Sprintf("its type is %T; want a string or an integer", v))
}
