package supplied

import (
	"regexp"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// These go by the raw text, so that they reach into functions' bodies however those are quoted.
const word = `"[^"\n]{1,63}"|[\w[:^ascii:]]+`

var (
	wordPattern      = regexp.MustCompile(word)
	qualifiedPattern = regexp.MustCompile(`(` + word + `)(\s*\.\s*)(` + word + `)`)
)

// AddSuffix appends a plain suffix to each word that is one of the names.
func AddSuffix(sql, suffix string, names map[string]bool) string {
	return wordPattern.ReplaceAllStringFunc(sql, func(found string) string {
		switch {
		case !names[lex.Fold(found)]:
			return found
		case found[0] == '"':
			return found[:len(found)-1] + suffix + `"`
		default:
			return found + suffix
		}
	})
}

// Move gives each name that has a place the schema of that place, whose name must need no quotes.
func Move(sql string, places map[model.Name]model.Name) string {
	return qualifiedPattern.ReplaceAllStringFunc(sql, func(found string) string {
		parts := qualifiedPattern.FindStringSubmatch(found)
		if place, moves := places[model.Name{Schema: lex.Fold(parts[1]), Rel: lex.Fold(parts[3])}]; moves {
			return place.Schema + parts[2] + parts[3]
		}
		return found
	})
}
