package opaque

import (
	"context"
	"fmt"
	"io"
)

// MarshalGQLContext writes the UUID as a string. gqlgen prefers it to
// [ID.MarshalGQL], which cannot report a missing key.
func (id ID) MarshalGQLContext(_ context.Context, w io.Writer) error {
	text, err := id.AppendText([]byte{'"'})
	if err != nil {
		return err
	}
	_, err = w.Write(append(text, '"'))
	return err
}

// UnmarshalGQLContext reads what [ID.UnmarshalGQL] does.
func (id *ID) UnmarshalGQLContext(_ context.Context, v any) error { return id.UnmarshalGQL(v) }

// MarshalGQL writes the UUID as a string, or null if no key is set.
func (id ID) MarshalGQL(w io.Writer) {
	if id.MarshalGQLContext(context.Background(), w) != nil {
		_, _ = io.WriteString(w, jsonNull)
	}
}

// UnmarshalGQL reads a GraphQL string that holds what [Parse] takes.
func (id *ID) UnmarshalGQL(v any) error {
	switch v := v.(type) {
	case string:
		return id.UnmarshalParam(v)
	case ID:
		*id = v
		return nil
	}
	return notTextError(fmt.Sprint(v))
}
