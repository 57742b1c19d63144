package opaque

import (
	"errors"
	"fmt"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Match these with errors.Is. Every error about input also matches
// [sqltype.ErrInvalid]. ErrNoKey does not, for that fault is the server's.
var (
	// ErrNoKey means that [SetKeys] has not succeeded yet.
	ErrNoKey = errors.New("opaque: no key is set; make one with `snowkey keygen`, " +
		"and pass it to opaque.SetKeys at start-up")

	// ErrUnknown means that a well-formed UUID was sealed with none of the keys.
	// It names no row, so a handler may answer 404.
	ErrUnknown = errors.New("it is not one of this service's IDs")
)

var errNotHex = errors.New("holds a character that is no hex digit")

// unknownUUIDError puts off its wording, because the bridge meets many such
// UUIDs and reads none of the errors.
type unknownUUIDError uuid

func (e unknownUUIDError) Error() string {
	return fmt.Sprintf("opaque: invalid ID %q: %v; if it is from before a migration, read it through package bridge, "+
		"and if it was sealed with a former key, list that key too", uuid(e).appendText(nil), ErrUnknown)
}

func (unknownUUIDError) Unwrap() []error { return []error{ErrUnknown, sqltype.ErrInvalid} }

// A malformedError is input that is no UUID at all.
type malformedError struct{ input, reason string }

func (e malformedError) Error() string {
	// The precision bounds how much of a stranger's input reaches a log.
	return fmt.Sprintf("opaque: invalid ID %.48q: %s", e.input, e.reason)
}

func (malformedError) Unwrap() error { return sqltype.ErrInvalid }

const (
	reasonNumber  = "it is a number, and this service's IDs are UUIDs; send the UUID that the service gave out"
	reasonNotUUID = "want a UUID: 32 hex digits in groups of 8, 4, 4, 4 and 12"
)

// notTextError refuses a JSON or GraphQL value that is no string.
func notTextError(value string) error {
	if _, err := sqltype.Parse(value); err == nil {
		return malformedError{value, reasonNumber}
	}
	return malformedError{value, "want a string that holds a UUID"}
}
