package sqltype

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

var (
	// ErrInvalid matches every error about input that is not an ID, whether
	// it came from text, JSON, GraphQL or a column.
	ErrInvalid = errors.New("sqltype: invalid ID")

	// ErrUUID matches the errors about a UUID found where an ID belongs. They
	// match [ErrInvalid] too.
	ErrUUID = errors.New("it is a UUID")
)

// maxQuoted bounds how much of a stranger's input reaches a log.
const maxQuoted = 48

func quote(input string) string {
	if len(input) <= maxQuoted {
		return strconv.Quote(input)
	}
	return fmt.Sprintf("%q... (%d bytes)", input[:maxQuoted], len(input))
}

func invalid(input, reason string) error {
	return fmt.Errorf("%w %s: %s", ErrInvalid, quote(input), reason)
}

// textError explains why parseDecimal refused s.
func textError(s string) error {
	if _, ok := hyphenateUUID(s); ok {
		return fmt.Errorf("%w %s: %w, so the caller has not been migrated to 64-bit IDs; "+
			"send the row's ID, or accept both with sqltype.ParseKey", ErrInvalid, quote(s), ErrUUID)
	}
	return invalid(s, whyNotDecimal(s))
}

func uuidColumnError(uuid string) error {
	return fmt.Errorf("%w %s: %w, so the table has not been migrated to 64-bit IDs; "+
		"run `snowkey migrate`, or keep a UUID type for this column", ErrInvalid, quote(uuid), ErrUUID)
}

func floatError(f any) error {
	return invalid(fmt.Sprint(f), "it is a floating-point number, which may have lost digits; use an integer or a string")
}

func whyNotDecimal(s string) string {
	const want = "; want decimal digits only"
	switch {
	case s == "":
		return "it is empty"
	case allDigits(s):
		return "it is too large; an ID has up to 19 digits and is at most " + ID(math.MaxInt64).String()
	case s[0] == '-' && isNumber(s[1:]):
		return "it is negative"
	case isNumber(s) && strings.ContainsAny(s, "eE"):
		return "it is in exponent form" + want
	case isNumber(s):
		return "it is fractional" + want
	}
	return "it is not an integer" + want
}

func allDigits(s string) bool { return strings.Trim(s, "0123456789") == "" }

// isNumber reports whether s is unsigned decimal notation, such as 1.5 or 1e18.
func isNumber(s string) bool {
	if strings.HasPrefix(s, "+") || strings.Trim(s, "0123456789.eE+-") != "" {
		return false
	}
	_, err := strconv.ParseFloat(s, 64)
	return !errors.Is(err, strconv.ErrSyntax)
}
