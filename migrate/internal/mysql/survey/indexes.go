package survey

import (
	"regexp"
	"strings"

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
	if used := keyUsedIn(t, withoutHarmlessTests(t, condition)); used != nil {
		s.block(failsOnBigint, "check "+check.Name+" on "+t.Name, "looks at the value of "+used.String())
	}
	if !s.conn.MariaDB {
		t.planned.Checks = append(t.planned.Checks, check)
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
	if !strings.HasPrefix(index, "FULLTEXT") {
		parts = withoutWholeColumns(parts)
	}
	if used := keyUsedIn(t, parts); used != nil {
		s.block(failsOnBigint, "index "+name+" on "+t.Name, "is built on the text of "+used.String())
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
	comparison = regexp.MustCompile(`(` + quotedName.String() + `) (?:=|<>|<=>) (` + quotedName.String() + `)`)
)

// withoutHarmlessTests takes out of a check what means the same for IDs as for UUIDs.
func withoutHarmlessTests(t *table, check string) string {
	return comparison.ReplaceAllStringFunc(nullTest.ReplaceAllString(check, "$1"), func(test string) string {
		sides := comparison.FindStringSubmatch(test)
		if keyUsedIn(t, sides[1]) != nil && keyUsedIn(t, sides[2]) != nil {
			return ""
		}
		return test
	})
}
