package lex

import "slices"

// Phrase is a run of tokens. Its methods look neither into groups nor between CASE and END, unless they say so.
type Phrase []Token

// At returns the token at i, or an empty one beyond either end.
func (p Phrase) At(i int) Token {
	if i < 0 || i >= len(p) {
		return Token{}
	}
	return p[i]
}

// From returns the tokens from i on, which may be none.
func (p Phrase) From(i int) Phrase { return p[min(i, len(p)):] }

// Skip returns the phrase without any of the words at its beginning.
func (p Phrase) Skip(words ...string) Phrase {
	for p.At(0).Is(words...) {
		p = p[1:]
	}
	return p
}

// Index returns the place of the first of the words, or the phrase's length if it has none.
func (p Phrase) Index(words ...string) int {
	openCases := 0
	for i, t := range p {
		switch {
		case openCases == 0 && t.Is(words...):
			return i
		case t.Is("case"):
			openCases++
		case t.Is("end") && openCases > 0:
			openCases--
		}
	}
	return len(p)
}

// Has reports whether the phrase has one of the words.
func (p Phrase) Has(words ...string) bool { return p.Index(words...) < len(p) }

// Cut splits the phrase around the first of the words.
func (p Phrase) Cut(words ...string) (before, after Phrase, found bool) {
	i := p.Index(words...)
	return p[:i], p.From(i + 1), i < len(p)
}

// Split splits the phrase around each of the words. An empty phrase has no parts.
func (p Phrase) Split(words ...string) []Phrase {
	var parts []Phrase
	for len(p) > 0 {
		var part Phrase
		part, p, _ = p.Cut(words...)
		parts = append(parts, part)
	}
	return parts
}

// Clauses returns what follows each keyword, up to the next. What comes before the first is under "".
// A keyword counts only the first time.
func (p Phrase) Clauses(keywords ...string) map[string]Phrase {
	clauses := map[string]Phrase{}
	keywords = slices.Clone(keywords)
	for keyword := ""; ; {
		i := p.Index(keywords...)
		clauses[keyword] = p[:i]
		if i == len(p) {
			return clauses
		}
		keyword, p = p[i].Text, p[i+1:]
		keywords = slices.DeleteFunc(keywords, func(other string) bool { return other == keyword })
	}
}

// Flat returns every token, with a group's items after the group.
func (p Phrase) Flat() Phrase {
	var flat Phrase
	for _, t := range p {
		flat = append(flat, t)
		flat = append(flat, t.Items.Flat()...)
	}
	return flat
}

// Mentions reports whether one of the words is anywhere in the phrase, in a group or not.
func (p Phrase) Mentions(words ...string) bool {
	return slices.ContainsFunc(p, func(t Token) bool { return t.Is(words...) || t.Items.Mentions(words...) })
}

// Statements splits SQL at its semicolons, but for those in a BEGIN ATOMIC body.
func (p Phrase) Statements() []Phrase {
	var statements []Phrase
	for p = p.Skip(";"); len(p) > 0; p = p.Skip(";") {
		end := slices.IndexFunc(p, func(t Token) bool { return t.Is(";") })
		if end < 0 {
			end = len(p)
		}
		if i := p[:end].Index("atomic"); i < end && p.At(i-1).Is("begin") {
			end = i + p[i:].Index("end")
			end += p[end:].Index(";")
		}
		statements = append(statements, p[:end])
		p = p[end:]
	}
	return statements
}
