package sqltype

import (
	"fmt"
	"strings"
)

const (
	base32Alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
	base32Len      = 13
)

// Base32 returns the ID as 13 characters of Crockford's base32, in upper
// case. These strings sort, byte by byte, as the IDs do.
func (id ID) Base32() string {
	var b [base32Len]byte
	n := uint64(id)
	for i := base32Len - 1; i >= 0; i-- {
		b[i] = base32Alphabet[n&31]
		n >>= 5
	}
	return string(b[:])
}

// ParseBase32 reads what [ID.Base32] returns, in either letter case, with I
// and L taken as 1 and O as 0. Its errors match [ErrInvalid].
func ParseBase32(s string) (ID, error) {
	if len(s) != base32Len {
		if _, ok := hyphenateUUID(s); ok {
			return 0, textError(s)
		}
		return 0, invalid(s, "want 13 characters of Crockford base32")
	}
	var id ID
	for i := range base32Len {
		digit := base32Digit(s[i])
		if digit < 0 {
			return 0, invalid(s, fmt.Sprintf("%q is not a Crockford base32 character", s[i:i+1]))
		}
		id = id<<5 | ID(digit)
	}
	// Thirteen characters hold 65 bits, and an ID has 63.
	if base32Digit(s[0]) > 7 {
		return 0, invalid(s, "it is too large; the largest ID is 7ZZZZZZZZZZZZ")
	}
	return id, nil
}

func base32Digit(c byte) int {
	if 'a' <= c && c <= 'z' {
		c -= 'a' - 'A'
	}
	switch c {
	case 'O':
		return 0
	case 'I', 'L':
		return 1
	}
	return strings.IndexByte(base32Alphabet, c)
}
