// Package lex splits SQL and PL/pgSQL that a person wrote into tokens. It takes any text, valid or not.
package lex

import (
	"regexp"
	"slices"
	"strings"
)

// Kind is a kind of token.
type Kind int

// The kinds of token. Comments and spaces are none.
const (
	// Name is a keyword, a parameter such as $1, or a name with all its dots.
	Name Kind = iota + 1
	String
	Number
	Sign
	// Group is a pair of brackets with all that is between them.
	Group
)

// Token is a piece of code.
type Token struct {
	Kind Kind
	// Text is a sign, a string's value, a group's first bracket, or a bare word in lower case.
	Text string
	// Parts are those of a name, as PostgreSQL reads them. The last may be a star.
	Parts []string
	// Items are inside a group.
	Items Phrase
	// Start and End are offsets in the code.
	Start, End int
}

// Is reports whether the token is one of the keywords or signs.
func (t Token) Is(words ...string) bool {
	return (t.Kind == Name || t.Kind == Sign) && slices.Contains(words, t.Text)
}

// Last returns the last part of a name, or the empty string for any other token.
func (t Token) Last() string {
	if len(t.Parts) == 0 {
		return ""
	}
	return t.Parts[len(t.Parts)-1]
}

// Qualifier returns the part of a name before the last, if there is one.
func (t Token) Qualifier() string {
	if len(t.Parts) < 2 {
		return ""
	}
	return t.Parts[len(t.Parts)-2]
}

// maxDepth bounds the recursion of whatever reads the tokens. Deeper brackets are plain signs.
const maxDepth = 100

var (
	wordPattern    = regexp.MustCompile(`^(?:"(?:[^"]|"")*"|[A-Za-z_[:^ascii:]][\w$[:^ascii:]]*|\$\d+)`)
	stringPattern  = regexp.MustCompile(`^'((?:[^']|'')*)'?`)
	escapedPattern = regexp.MustCompile(`(?s)^[Ee]'((?:[^'\\]|''|\\.)*)'?`)
	dollarPattern  = regexp.MustCompile(`^\$(?:[A-Za-z_[:^ascii:]][\w[:^ascii:]]*)?\$`)
	numberPattern  = regexp.MustCompile(`^\d+(?:\.\d+)?`)
	signPattern    = regexp.MustCompile(`(?s)^(?:::|:=|\.\.|[<>=~!@#%^&|?*]+|->>?|.)`)
	dotPattern     = regexp.MustCompile(`^\s*\.\s*`)

	unescape = strings.NewReplacer(`''`, `'`, `\'`, `'`, `\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
)

// Scan returns the tokens of some code. Keywords that belong together, such as ORDER BY, are one token.
func Scan(code string) Phrase { return (&scanner{code: code}).phrase(0) }

type scanner struct {
	code string
	at   int
}

func (s *scanner) rest() string { return s.code[s.at:] }

// take moves past what a pattern matches, and returns its groups. That is nil if it does not match.
func (s *scanner) take(pattern *regexp.Regexp) []string {
	match := pattern.FindStringSubmatch(s.rest())
	if match != nil {
		s.at += len(match[0])
	}
	return match
}

// phrase reads up to the end of the group that it is in.
func (s *scanner) phrase(depth int) Phrase {
	var tokens Phrase
	for s.skipBlanks(); s.at < len(s.code); s.skipBlanks() {
		start := s.at
		t := s.token()
		if t.Is(")", "]") && depth > 0 {
			break
		}
		if t.Is("(", "[") && depth < maxDepth {
			t.Kind, t.Items = Group, s.phrase(depth+1)
		}
		t.Start, t.End = start, s.at
		tokens = joinKeywords(append(tokens, t))
	}
	return tokens
}

func (s *scanner) skipBlanks() {
	for openComments := 0; s.at < len(s.code); {
		switch rest := s.rest(); {
		case strings.HasPrefix(rest, "/*"):
			openComments++
			s.at += 2
		case openComments > 0 && strings.HasPrefix(rest, "*/"):
			openComments--
			s.at += 2
		case openComments > 0 || rest[0] <= ' ':
			s.at++
		case strings.HasPrefix(rest, "--"):
			comment, _, _ := strings.Cut(rest, "\n")
			s.at += len(comment)
		default:
			return
		}
	}
}

func (s *scanner) token() Token {
	if match := s.take(escapedPattern); match != nil {
		return Token{Kind: String, Text: unescape.Replace(match[1])}
	}
	if match := s.take(wordPattern); match != nil {
		return s.name(match[0])
	}
	if match := s.take(stringPattern); match != nil {
		return Token{Kind: String, Text: strings.ReplaceAll(match[1], "''", "'")}
	}
	if match := s.take(dollarPattern); match != nil {
		text, after, _ := strings.Cut(s.rest(), match[0])
		s.at = len(s.code) - len(after)
		return Token{Kind: String, Text: text}
	}
	if match := s.take(numberPattern); match != nil {
		return Token{Kind: Number, Text: match[0]}
	}
	return Token{Kind: Sign, Text: s.take(signPattern)[0]}
}

// name reads the rest of a name that begins with a word.
func (s *scanner) name(word string) Token {
	t := Token{Kind: Name, Parts: []string{Fold(word)}}
	for {
		beforeDot := s.at
		if s.take(dotPattern) == nil {
			break
		}
		if strings.HasPrefix(s.rest(), "*") {
			s.at++
			t.Parts = append(t.Parts, "*")
			break
		}
		next := s.take(wordPattern)
		if next == nil {
			s.at = beforeDot
			break
		}
		t.Parts = append(t.Parts, Fold(next[0]))
	}
	if len(t.Parts) == 1 && word[0] != '"' {
		t.Text = t.Parts[0]
	}
	return t
}

// Fold returns the name that a word stands for, quoted or not.
func Fold(word string) string {
	if len(word) >= 2 && word[0] == '"' {
		return strings.ReplaceAll(word[1:len(word)-1], `""`, `"`)
	}
	return strings.Map(func(c rune) rune {
		if c >= 'A' && c <= 'Z' {
			return c + 'a' - 'A'
		}
		return c
	}, word)
}

// joinedKeywords grow a word at a time, so each is listed with its beginnings.
var joinedKeywords = []string{
	"is null", "is not", "is not null", "is distinct", "is distinct from", "is not distinct", "is not distinct from",
	"not in", "group by", "order by", "partition by", "on conflict", "do update",
}

// joinKeywords makes one token of the last two, if they belong together.
func joinKeywords(tokens Phrase) Phrase {
	before, last := tokens.At(len(tokens)-2), tokens.At(len(tokens)-1)
	if before.Kind != Name || last.Kind != Name || !slices.Contains(joinedKeywords, before.Text+" "+last.Text) {
		return tokens
	}
	text := before.Text + " " + last.Text
	joined := Token{Kind: Name, Text: text, Parts: []string{text}, Start: before.Start, End: last.End}
	return append(tokens[:len(tokens)-2], joined)
}
