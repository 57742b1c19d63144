package opaque

import "errors"

// An octet is one byte of the number, high byte first.
//
// It is a struct with an unexported field because some decoders of YAML, TOML
// and CBOR fill an array from a list, and pass over the array's own methods. A
// client could then name a row by its number, with no key. It also keeps id[:],
// left over from uuid.UUID, from compiling as a []byte.
type octet struct{ bits byte }

// MarshalBSONValue fails, because BSON uses none of an ID's methods, and would
// write eight empty documents in its place.
func (octet) MarshalBSONValue() (byte, []byte, error) {
	return 0, nil, errors.New("opaque: BSON cannot hold an opaque.ID; put its String in a string field")
}
