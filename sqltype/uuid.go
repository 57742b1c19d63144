package sqltype

import (
	"encoding/hex"
	"strings"
)

const (
	uuidBytes  = 16
	uuidDigits = 32
	uuidLen    = 36
	uuidURN    = "urn:uuid:"
)

// hyphenateUUID returns a UUID in its 8-4-4-4-12 form, in the letter case it
// came in. It takes the spellings that Go's UUID packages do, since old
// handlers let those through: hyphenated, bare, in braces, or as a URN.
func hyphenateUUID(s string) (string, bool) {
	switch {
	case len(s) == uuidDigits:
		s = addHyphens(s)
	case len(s) == uuidLen+2 && s[0] == '{' && s[uuidLen+1] == '}':
		s = s[1 : uuidLen+1]
	case len(s) == len(uuidURN)+uuidLen && strings.EqualFold(s[:len(uuidURN)], uuidURN):
		s = s[len(uuidURN):]
	}
	if len(s) != uuidLen {
		return "", false
	}
	for i := range len(s) {
		allowed := "0123456789abcdefABCDEF"
		if i == 8 || i == 13 || i == 18 || i == 23 {
			allowed = "-"
		}
		if strings.IndexByte(allowed, s[i]) < 0 {
			return "", false
		}
	}
	return s, true
}

func addHyphens(digits string) string {
	return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
}

func formatUUID(raw string) string { return addHyphens(hex.EncodeToString([]byte(raw))) }
