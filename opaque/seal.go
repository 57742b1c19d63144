package opaque

import (
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"

	"github.com/snowkey-go/snowkey/sqltype"
)

// This file is the sealed format, number 1. Clients' links hold it, so it never
// changes. It is a synthetic IV: a tag of the number both proves that the UUID
// is ours and picks the pad that hides the number. With E for AES-256:
//
//	tag  = E(0x00, seven zeros, number)[:8], with a UUID's version and variant bits
//	body = number xor E(0x01, seven zeros, tag)[:8]
//	uuid = tag[:7], body[0], tag[7], body[1:]

// A uuid is the 16 bytes of a UUID.
type uuid [16]byte

// The first byte of a block keeps the two uses of a key apart.
const (
	forTag = 0x00
	forPad = 0x01
)

// encrypt returns the first half of E(purpose, seven zeros, n). The caller lends
// it a block, because a slice that goes to a cipher.Block is put on the heap.
func encrypt(key cipher.Block, block *[16]byte, purpose byte, n uint64) uint64 {
	*block = [16]byte{purpose}
	binary.BigEndian.PutUint64(block[8:], n)
	key.Encrypt(block[:], block[:])
	return binary.BigEndian.Uint64(block[:8])
}

func tagOf(key cipher.Block, block *[16]byte, number uint64) uint64 {
	const (
		fixedBits      = 0xf0_c0
		version4AndRFC = 0x40_80
	)
	return encrypt(key, block, forTag, number)&^fixedBits | version4AndRFC
}

// seal returns the UUID of id under the first key.
func seal(id ID) (uuid, error) {
	if id == (ID{}) {
		return uuid{}, nil
	}
	keys, err := currentKeys()
	if err != nil {
		return uuid{}, err
	}
	block := new([16]byte)
	number := uint64(id.Number())
	tag := tagOf(keys[0], block, number)
	body := number ^ encrypt(keys[0], block, forPad, tag)

	var sealed uuid
	binary.BigEndian.PutUint64(sealed[:8], tag)
	binary.BigEndian.PutUint64(sealed[8:], body)
	sealed[7], sealed[8] = sealed[8], sealed[7] // puts the variant where a UUID has it
	return sealed, nil
}

// open returns the ID in a UUID that any of the keys has sealed.
func open(sealed uuid) (ID, error) {
	if sealed == (uuid{}) {
		return ID{}, nil
	}
	keys, err := currentKeys()
	if err != nil {
		return ID{}, err
	}
	halves := sealed
	halves[7], halves[8] = halves[8], halves[7]
	tag := binary.BigEndian.Uint64(halves[:8])
	body := binary.BigEndian.Uint64(halves[8:])

	block := new([16]byte)
	for _, key := range keys {
		number := body ^ encrypt(key, block, forPad, tag)
		var expected [8]byte
		binary.BigEndian.PutUint64(expected[:], tagOf(key, block, number))
		if subtle.ConstantTimeCompare(expected[:], halves[:8]) == 1 {
			return Of(sqltype.ID(number)), nil
		}
	}
	return ID{}, unknownUUIDError(sealed)
}
