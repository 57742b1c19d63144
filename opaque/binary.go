package opaque

import "fmt"

// MarshalBinary returns the UUID's 16 bytes, as uuid.UUID's does. Gob, msgpack
// and go-redis use it.
func (id ID) MarshalBinary() ([]byte, error) {
	sealed, err := seal(id)
	if err != nil {
		return nil, err
	}
	return sealed[:], nil
}

// UnmarshalBinary reads what [ID.MarshalBinary] returns.
func (id *ID) UnmarshalBinary(data []byte) error {
	if len(data) != len(uuid{}) {
		return malformedError{string(data), fmt.Sprintf("it has %d bytes; want the 16 of a UUID", len(data))}
	}
	return id.setUnlessFailed(open(uuid(data)))
}
