package find

import (
	"iter"
	"strconv"
	"strings"
)

// InJSON yields the strings and object keys that are UUIDs, in one JSON value or
// several. It passes over all that is in an exempt field. It does not validate:
// that is left to the handler.
func InJSON(body string, exempt func(field string) bool) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		depth := 0
		inExempt, exemptDepth := false, 0 // the depth of the object that has the exempt field
		for i := 0; i < len(body); i++ {
			switch c := body[i]; c {
			case '{', '[':
				depth++
			case '}', ']', ',':
				inExempt = inExempt && depth > exemptDepth
				if c != ',' {
					depth--
				}
			case '"':
				start := i
				if i = closingQuote(body, start); i < 0 {
					return
				}
				if inExempt {
					continue
				}
				quoted := body[start : i+1]
				isKey := strings.HasPrefix(strings.TrimLeft(body[i+1:], " \t\r\n"), ":")
				if !isKey && len(quoted) < bareLen {
					continue
				}
				text := unquote(quoted)
				if v, ok := asValue(start+1, i, text); ok && !yield(v) {
					return
				}
				inExempt, exemptDepth = isKey && exempt(text), depth
			}
		}
	}
}

// closingQuote returns where the string that opens at start ends, or -1.
func closingQuote(body string, start int) int {
	for i := start + 1; i < len(body); i++ {
		switch body[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

// unquote returns a JSON string's text, or "" if it is malformed.
func unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	// Go's escapes are JSON's, but for this one and for surrogates, which no UUID has.
	text, _ := strconv.Unquote(strings.ReplaceAll(quoted, `\/`, "/"))
	return text
}
