package find

import (
	"iter"
	"net/url"
	"strings"
	"unicode"
)

// InPath yields the segments of an escaped path that are UUIDs.
func InPath(path string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for start, segment := range split(path, "/") {
			decoded, _ := url.PathUnescape(segment) // empty on an error
			if v, ok := asValue(start, start+len(segment), decoded); ok && !yield(v) {
				return
			}
		}
	}
}

// InForm yields the names, values and items of comma lists that are UUIDs, in a
// query or in a form's body. It passes over exempt fields.
func InForm(form string, exempt func(field string) bool) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for start, field := range split(form, "&") {
			name, value, _ := strings.Cut(field, "=")
			isExempt := false
			// The name may be "tags[]" or "filter[owner]".
			for offset, part := range split(name, "[", "]", "%5B", "%5b", "%5D", "%5d") {
				decoded, _ := url.QueryUnescape(part) // empty on an error
				if isExempt = exempt(decoded); isExempt {
					break
				}
				if v, ok := asValue(start+offset, start+offset+len(part), decoded); ok && !yield(v) {
					return
				}
			}
			if !isExempt && !inList(value, start+len(name)+1, yield) {
				return
			}
		}
	}
}

// inList yields the UUIDs among the items of an escaped value that begins at
// offset. It reports whether to go on.
func inList(value string, offset int, yield func(Value) bool) bool {
	if decoded, err := url.QueryUnescape(value); err != nil || strings.ContainsFunc(decoded, unicode.IsSpace) {
		return true // a sentence with a comma in it is no list
	}
	for start, item := range split(value, ",", "%2C", "%2c") {
		decoded, _ := url.QueryUnescape(item) // the whole value has passed
		if v, ok := asValue(offset+start, offset+start+len(item), decoded); ok && !yield(v) {
			return false
		}
	}
	return true
}

// InHeader yields the items of a header's value that are UUIDs.
func InHeader(value string) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for start, item := range split(value, ",") {
			trimmed := strings.TrimSpace(item)
			start += strings.Index(item, trimmed)
			if v, ok := asValue(start, start+len(trimmed), trimmed); ok && !yield(v) {
				return
			}
		}
	}
}

// split yields the parts of text between any of the separators, with their offsets.
func split(text string, separators ...string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for i := range len(text) {
			for _, separator := range separators {
				if !strings.HasPrefix(text[i:], separator) {
					continue
				}
				if !yield(start, text[start:i]) {
					return
				}
				start = i + len(separator)
			}
		}
		yield(start, text[start:])
	}
}
