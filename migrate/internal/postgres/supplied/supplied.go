// Package supplied reads the user's --cutover-sql and --rollback-sql. It does no I/O.
package supplied

import (
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Kind says what a statement can touch.
type Kind int

// The kinds of statement.
const (
	// Other may touch anything.
	Other Kind = iota
	// OnFunction touches only the functions that are its targets.
	OnFunction
	// OnRelation touches only the relations that it names.
	OnRelation
	// Query can be planned without being run.
	Query
	// Setting changes a setting, or is a transaction command, which a swap refuses.
	Setting
	// Block is a DO statement in PL/pgSQL.
	Block
)

// File is the statements of one file.
type File []*Statement

// Statement is one statement of a file.
type Statement struct {
	Kind   Kind
	Line   int
	Tokens lex.Phrase
	// Targets are the names of the functions that it is about, or of the relation that it creates.
	Targets []lex.Token

	file string
}

// Parse splits SQL into its statements.
func Parse(sql string) File {
	var file File
	for _, tokens := range lex.Scan(sql).Statements() {
		s := &Statement{Tokens: tokens, Line: 1 + strings.Count(sql[:tokens[0].Start], "\n"), file: sql}
		s.classify()
		file = append(file, s)
	}
	return file
}

func (s *Statement) classify() {
	verb := s.Tokens[0]
	object := s.Tokens[1:].Skip("or", "replace", "constraint", "unique", "unlogged", "recursive")
	if verb.Is("comment", "grant", "revoke") {
		_, object, _ = object.Cut("on")
	}
	isDefinition := verb.Is("create", "alter", "drop", "comment", "grant", "revoke")
	noun, names := object.At(0), object.From(1).Skip("if", "not", "exists")
	switch {
	case verb.Is("select", "with", "values", "insert", "update", "delete", "merge"):
		s.Kind = Query
	case verb.Is("set", "reset") && !s.Tokens.Has("role", "authorization", "all", "constraints"),
		verb.Is("begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release"):
		s.Kind = Setting
	case verb.Is("do") && len(object.Skip("language", "plpgsql").From(1).Skip("language", "plpgsql")) == 0:
		s.Kind = Block
	case verb.Is("truncate", "lock"):
		s.Kind = OnRelation
	case !isDefinition:
	case noun.Is("function", "procedure", "routine"):
		s.Kind = OnFunction
		s.Targets = firstNames(names, verb.Is("drop", "grant", "revoke"))
	// These run a query, reach tables that they do not name, or need more of a table than a clone has.
	case noun.Is("table") && names.Has("as", "partition", "inherit", "inherits"), names.At(0).Is("all"):
	case noun.Is("table", "view") && verb.Is("create"):
		s.Kind = OnRelation
		s.Targets = firstNames(names, false)
	case noun.Is("table", "view", "index", "trigger", "policy", "column"), verb.Is("grant", "revoke") && len(object) > 1 &&
		object[1].Is("to", "from", ","):
		s.Kind = OnRelation
	}
}

// firstNames returns the name that a phrase begins with, or that each item of a list does.
func firstNames(p lex.Phrase, isList bool) []lex.Token {
	list, _, _ := p.Cut("to", "from")
	var names []lex.Token
	for _, item := range list.Split(",") {
		if item.At(0).Kind == lex.Name && (isList || len(names) == 0) {
			names = append(names, item[0])
		}
	}
	return names
}

// Body returns the code of a Block.
func (s *Statement) Body() string { return s.Tokens[1:].Skip("language", "plpgsql").At(0).Text }

// Replaces reports whether the file creates, alters or drops a function of the name, or may do so unseen.
func (f File) Replaces(function model.Name) bool {
	isFunction := func(t lex.Token) bool {
		return t.Last() == function.Rel && (t.Qualifier() == "" || t.Qualifier() == function.Schema)
	}
	isMentioned := func(t lex.Token) bool { return t.Kind == lex.String && sqltext.Mentions(t.Text, function.Rel) }
	return slices.ContainsFunc(f, func(s *Statement) bool {
		if s.Tokens[0].Is("do", "select", "call") {
			return slices.ContainsFunc(s.Tokens.Flat(), isMentioned)
		}
		return s.Kind == OnFunction && s.Tokens[0].Is("create", "alter", "drop") && slices.ContainsFunc(s.Targets, isFunction)
	})
}

// Words returns every part of every name in the file, in the bodies of its functions too.
func (f File) Words() []string {
	var words []string
	for _, s := range f {
		for _, t := range s.Tokens.Flat() {
			words = append(words, t.Parts...)
			if t.Kind == lex.String {
				for _, inner := range lex.Scan(t.Text).Flat() {
					words = append(words, inner.Parts...)
				}
			}
		}
	}
	return words
}

// SearchPaths returns the schemas that the statement lists after each SET search_path.
func (s *Statement) SearchPaths() [][]lex.Token {
	var paths [][]lex.Token
	for i, t := range s.Tokens {
		if t.Last() != "search_path" || !s.Tokens.At(i+1).Is("=", "to") || s.Tokens.At(i+2).Is("default") {
			continue
		}
		rest := s.Tokens.From(i + 2)
		path := []lex.Token{rest.At(0)}
		for ; rest.At(1).Is(","); rest = rest.From(2) {
			path = append(path, rest.At(2))
		}
		paths = append(paths, path)
	}
	return paths
}

// SQL returns the statement's text, with more text before the tokens that start at the given offsets.
func (s *Statement) SQL(before map[int]string) string {
	var sql strings.Builder
	from := s.Tokens[0].Start
	for _, t := range s.Tokens {
		sql.WriteString(s.file[from:t.Start] + before[t.Start] + s.file[t.Start:t.End])
		from = t.End
	}
	return sql.String()
}
