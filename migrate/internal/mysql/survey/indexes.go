package survey

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var checkPart = regexp.MustCompile(`^CONSTRAINT (` + quotedName.String() + `) CHECK (.*)`)

// checkIndexOrConstraint takes a line of a table's definition.
func (s *survey) checkIndexOrConstraint(t *table, part string) {
	if match := checkPart.FindStringSubmatch(part); match != nil {
		s.checkCheck(t, model.Check{Name: unquote(match[1]), Definition: part}, match[2])
	} else if !strings.HasPrefix(part, "CONSTRAINT ") {
		s.checkIndex(t, comment.ReplaceAllString(part, ""))
	}
}

func (s *survey) checkCheck(t *table, check model.Check, condition string) {
	object, rest := "check "+check.Name+" on "+t.Name, withoutHarmlessTests(t, condition)
	if used := keyUsedIn(t, rest); used != nil {
		s.block(failsOnBigint, object, "looks at the value of "+used.String())
	}
	if used := usedIn(t, rest, (*column).readsAsLocalTime); used != nil {
		s.block(localTime, object, "looks at the local time of "+used.String())
	}
	if s.conn.MariaDB {
		return
	}
	t.planned.Checks = append(t.planned.Checks, check)
	if interim := fmt.Sprint(t.Name, "_chk_", len(t.planned.Checks)); utf8.RuneCountInString(interim) > 64 {
		s.block(tableFeature, object, "cannot be copied, because MySQL would first give it too long a name: "+interim)
	}
}

func (s *survey) checkIndex(t *table, index string) {
	name := quotedName.FindString(index)
	if strings.HasPrefix(index, "PRIMARY KEY") {
		name = "PRIMARY"
	}
	for _, key := range t.ForeignKeys {
		columns := model.Join(key.Columns, ",", func(column string) string { return model.Ident(column) })
		if strings.EqualFold(index, "KEY "+name+" ("+columns+")") {
			t.planned.KeyIndexes = run.Union(t.planned.KeyIndexes, []string{unquote(name)})
		}
	}
	// The index may have the name of a column.
	parts := strings.Replace(index, name+" (", "(", 1)
	generated := usedIn(t, parts, func(c *column) bool { return c.followsZone })
	if !strings.HasPrefix(index, "FULLTEXT") {
		parts = withoutWholeColumns(parts)
	}
	if used := keyUsedIn(t, parts); used != nil {
		s.block(failsOnBigint, "index "+name+" on "+t.Name, "is built on the text of "+used.String())
	}
	// An entry that was made in one time zone is not found in another, and the index is then corrupt.
	if used := cmp.Or(generated, usedIn(t, parts, (*column).readsAsLocalTime)); used != nil {
		s.block(localTime, "index "+name+" on "+t.Name, "is built on the local time of "+used.String())
	}
}

func unquote(name string) string { return strings.ReplaceAll(name[1:len(name)-1], "``", "`") }

var indexToken = regexp.MustCompile(quotedName.String() + `\(?|` + quotedText.String() + `|[()]`)

// withoutWholeColumns leaves the columns that an index has only a prefix of, or uses in an expression.
func withoutWholeColumns(index string) string {
	depth := 0
	return indexToken.ReplaceAllStringFunc(index, func(token string) string {
		switch {
		case strings.HasSuffix(token, "("):
			depth++
		case token == ")":
			depth--
		case depth == 1:
			return ""
		}
		return token
	})
}

var (
	nullTest   = regexp.MustCompile(`(^|\(|and |or )` + quotedName.String() + ` is (not )?null`)
	comparison = regexp.MustCompile(`(` + quotedName.String() + `) (=|<>|<=>|[<>]=?) (` + quotedName.String() + `)`)
)

// withoutHarmlessTests takes out of a check what means the same for IDs as for UUIDs, and in every time zone.
func withoutHarmlessTests(t *table, check string) string {
	return comparison.ReplaceAllStringFunc(nullTest.ReplaceAllString(check, "$1"), func(test string) string {
		match := comparison.FindStringSubmatch(test)
		left, operator, right := t.column(unquote(match[1])), match[2], t.column(unquote(match[3]))
		if left == nil || right == nil {
			return test
		}
		equalKeys := left.migrates && right.migrates && slices.Contains([]string{"=", "<>", "<=>"}, operator)
		if equalKeys || left.class() == model.Timestamp && right.class() == model.Timestamp {
			return ""
		}
		return test
	})
}
