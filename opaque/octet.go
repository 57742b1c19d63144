package opaque

import (
	"errors"
	"fmt"

	"github.com/snowkey-go/snowkey/sqltype"
)

// An octet is one byte of the masked number. It is a type of its own
// so that id[:], left over from uuid.UUID, does not compile as a []byte. It has
// a byte's kind because ent scans no other array.
//
// Some codecs pass over an ID's methods and treat it as the array that it is, whose
// bytes mean nothing to anyone else. An octet's methods make them fail instead.
type octet byte

var (
	errList = fmt.Errorf("%w: an opaque.ID is a UUID, and cannot be read from a list", sqltype.ErrInvalid)
	errBSON = errors.New("opaque: BSON cannot hold an opaque.ID; put the ID's String in a string field")
)

// UnmarshalText refuses a list in YAML.
func (*octet) UnmarshalText([]byte) error { return errList }

// UnmarshalCBOR refuses a list in CBOR.
func (*octet) UnmarshalCBOR([]byte) error { return errList }

// UnmarshalBSONValue refuses a list in BSON.
func (*octet) UnmarshalBSONValue(byte, []byte) error { return errList }

// MarshalBSONValue keeps BSON, which uses none of an ID's methods, from writing its bytes.
func (octet) MarshalBSONValue() (byte, []byte, error) { return 0, nil, errBSON }
