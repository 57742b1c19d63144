// Package shell writes words that a person can paste into a command line.
package shell

import (
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[\w.,:=/+-]+$`)

// Word quotes text, unless a shell would take it as it is.
func Word(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
