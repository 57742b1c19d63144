package sqltext

import (
	"regexp"
	"strings"
)

// token is a quoted name, a string, a word, a run of spaces or of operator signs, or one other character.
type token string

var tokenPattern = regexp.MustCompile(`(?s)"(?:[^"]|"")*"|'(?:[^']|'')*'|[\w$[:^ascii:]]+|\s+|::|[<>=!@&]+|.`)

func scan(sql string) []token {
	var tokens []token
	for _, text := range tokenPattern.FindAllString(sql, -1) {
		tokens = append(tokens, token(text))
	}
	return tokens
}

func join(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(string(t))
	}
	return b.String()
}

// name returns the token without the quotes of a quoted name.
func (t token) name() string {
	if len(t) >= 2 && t[0] == '"' {
		return strings.ReplaceAll(string(t[1:len(t)-1]), `""`, `"`)
	}
	return string(t)
}

// at returns the token at i, or an empty one beyond either end.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i]
}

// beside returns the nearest token that is not space, from i in the direction of step.
func beside(tokens []token, i, step int) token {
	if t := at(tokens, i+step); strings.TrimSpace(string(t)) != "" {
		return t
	}
	return at(tokens, i+2*step)
}

// Cut splits sql around the first keyword outside quotes and parentheses.
func Cut(sql, keyword string) (before, after string, found bool) {
	tokens, depth := scan(sql), 0
	for i, t := range tokens {
		switch {
		case t == "(":
			depth++
		case t == ")":
			depth--
		case depth == 0 && string(t) == keyword:
			return join(tokens[:i]), join(tokens[i+1:]), true
		}
	}
	return sql, "", false
}

// Path splits a dotted name that a person typed. Quotes keep a dot inside a name.
func Path(text string) []string {
	parts := []string{""}
	for _, t := range scan(strings.TrimSpace(text)) {
		if t == "." {
			parts = append(parts, "")
			continue
		}
		parts[len(parts)-1] += t.name()
	}
	return parts
}

// Mentions reports whether code holds name as a whole word, in any letter case. It looks inside
// strings too, because code can build SQL from them.
func Mentions(code, name string) bool {
	code, name = strings.ToLower(code), strings.ToLower(strings.ReplaceAll(name, `"`, `""`))
	for from := 0; name != ""; {
		i := strings.Index(code[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !inWord(code[start-1])) && (end == len(code) || !inWord(code[end])) {
			return true
		}
		from = start + 1
	}
	return false
}

func inWord(c byte) bool {
	return c == '_' || c >= 0x80 || c >= '0' && c <= '9' || c >= 'a' && c <= 'z'
}
