package dsn

import "regexp"

// Each pattern's first group comes before a password, and its second after.
var passwordPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(://[^:/@\s]*:)[^\n]*(@)`),
	regexp.MustCompile(`(\w:)\S[^\n]*(@(?:tcp[46]?\(|unix\(|/))`),
	regexp.MustCompile(`(?i)(password\s*=\s*)(?:'(?:\\.|[^'\\])*'|[^\s&]+)()`),
}

// Redact hides the password of every DSN that text holds.
func Redact(text string) string {
	for _, pattern := range passwordPatterns {
		text = pattern.ReplaceAllString(text, "${1}xxxxx${2}")
	}
	return text
}
