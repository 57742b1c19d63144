package pasted

import (
	"fmt"
	"regexp"
	"strings"
)

// keyLike matches more hex digits than a UUID has: a key, or the start of one.
var keyLike = regexp.MustCompile(`[0-9a-fA-F]{33,}`)

// HideKeys replaces whatever looks like a key of package opaque.
func HideKeys(text string) string { return keyLike.ReplaceAllString(text, "xxxxx") }

// mayBeSecret is true of every form of connection string and setting. It does not
// try to find the password, which a wrong guess about the form would miss.
func mayBeSecret(text string) bool {
	return strings.ContainsAny(text, ":=@") || keyLike.MatchString(text)
}

// Quote returns pasted text for a message: cut short, or left out if it may hold a secret.
func Quote(text string) string {
	if mayBeSecret(text) {
		return "text that may hold a password or a key"
	}
	return fmt.Sprintf("%.60q", text)
}
