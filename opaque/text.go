package opaque

import (
	"encoding/hex"
	"fmt"

	"github.com/snowkey-go/snowkey/sqltype"
)

const uuidLen = 36

// Parse reads a sealed UUID in either letter case: hyphenated, bare, in braces
// or as a URN. It never takes a number, which a client could guess.
func Parse(s string) (ID, error) {
	if sealed, ok := parseHyphenated([]byte(s)); ok {
		return open(sealed)
	}
	key, err := sqltype.ParseKey(s)
	if err != nil {
		return ID{}, malformedError{s, reasonNotUUID}
	}
	hyphenated, ok := key.UUID()
	if !ok {
		return ID{}, malformedError{s, reasonNumber}
	}
	return Parse(hyphenated)
}

// MustParse is [Parse] for fixtures: it panics on an error. Call [SetKeys] first.
func MustParse(s string) ID {
	id, err := Parse(s)
	if err != nil {
		panic(err)
	}
	return id
}

func parseHyphenated(text []byte) (u uuid, ok bool) {
	if len(text) != uuidLen || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return u, false
	}
	var digits [32]byte
	copy(digits[0:], text[0:8])
	copy(digits[8:], text[9:13])
	copy(digits[12:], text[14:18])
	copy(digits[16:], text[19:23])
	copy(digits[20:], text[24:])
	_, err := hex.Decode(u[:], digits[:])
	return u, err == nil
}

func (u uuid) appendText(b []byte) []byte {
	text := [uuidLen]byte{8: '-', 13: '-', 18: '-', 23: '-'}
	hex.Encode(text[0:], u[0:4])
	hex.Encode(text[9:], u[4:6])
	hex.Encode(text[14:], u[6:8])
	hex.Encode(text[19:], u[8:10])
	hex.Encode(text[24:], u[10:])
	return append(b, text[:]...)
}

// String returns the UUID, hyphenated and in lower case. With no key it returns
// a notice. That differs from ID to ID, lest they all share one cache entry.
func (id ID) String() string {
	text, err := id.AppendText(make([]byte, 0, uuidLen))
	if err != nil {
		return fmt.Sprintf("<no key: call opaque.SetKeys; %016x>", mask(uint64(id.Number())))
	}
	return string(text)
}

// Format prints the UUID under every verb, where %d would print the array's bytes.
func (id ID) Format(state fmt.State, verb rune) {
	if verb == 'v' && state.Flag('#') {
		_, _ = fmt.Fprintf(state, "opaque.MustParse(%q)", id.String())
		return
	}
	if verb != 'q' && verb != 'x' && verb != 'X' {
		verb = 's'
	}
	_, _ = fmt.Fprintf(state, fmt.FormatString(state, verb), id.String())
}

// AppendText appends the UUID to b.
func (id ID) AppendText(b []byte) ([]byte, error) {
	sealed, err := seal(id)
	if err != nil {
		return b, err
	}
	return sealed.appendText(b), nil
}

// MarshalText returns the UUID. JSON, XML, YAML and log/slog use it.
func (id ID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// UnmarshalText reads what [Parse] does.
func (id *ID) UnmarshalText(text []byte) error {
	if sealed, ok := parseHyphenated(text); ok { // spares the usual form a copy
		return id.setUnlessFailed(open(sealed))
	}
	return id.setUnlessFailed(Parse(string(text)))
}

// UnmarshalParam reads what [Parse] does. Gin and Echo call it to bind path,
// query and form parameters.
func (id *ID) UnmarshalParam(param string) error { return id.setUnlessFailed(Parse(param)) }

func (id *ID) setUnlessFailed(parsed ID, err error) error {
	if err == nil {
		*id = parsed
	}
	return err
}
