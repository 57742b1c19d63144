package opaque

import "hash/maphash"

// An ID's bytes are its number under a mask, because some code reaches them past
// every method: fmt prints them for an unexported field, and a TOML decoder fills
// them from a client's list. Masked, they neither show a number nor name a row.
//
// The mask is a Feistel network, and so one to one. Its secret is made anew for
// each process, which is why it needs no key, and why the bytes must not be stored.

const maskRounds = 4

var (
	maskSeed = maphash.MakeSeed()
	// maskedZero is taken out of every result, so that the zero ID has the number 0.
	maskedZero = feistel(0)
)

func mask(number uint64) uint64 { return feistel(number) ^ maskedZero }

func unmask(masked uint64) uint64 {
	masked ^= maskedZero
	left, right := uint32(masked>>32), uint32(masked)
	for round := maskRounds - 1; round >= 0; round-- {
		left, right = right^mix(round, left), left
	}
	return uint64(left)<<32 | uint64(right)
}

func feistel(n uint64) uint64 {
	left, right := uint32(n>>32), uint32(n)
	for round := range maskRounds {
		left, right = right, left^mix(round, right)
	}
	return uint64(left)<<32 | uint64(right)
}

func mix(round int, half uint32) uint32 {
	return uint32(maphash.Comparable(maskSeed, uint64(round)<<32|uint64(half)))
}
