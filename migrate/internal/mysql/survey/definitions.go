package survey

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

var (
	tableEngine     = kind{"table_engine", "Change it with ALTER TABLE ... ENGINE=InnoDB."}
	noPrimaryKey    = kind{"no_primary_key", "Give it one."}
	tableFeature    = kind{"table_feature", "Take that away for the duration, or leave the table's columns as they are."}
	nameTaken       = kind{"name_taken", "Rename what has it."}
	generatedColumn = kind{"generated_column", "Make it a plain column, or drop it and add it again afterwards."}
	columnDefault   = kind{"column_default", "Drop the default; set a bigint one after finalize."}
	keyDefault      = kind{"key_default", "Have every insert of the new application give an ID."}
	failsOnBigint   = kind{"fails_on_bigint", "Drop it, and make a bigint version after finalize."}
	autoIncrement   = kind{"auto_increment", "Add auto_increment_offset=2 to the new application's DSN."}
)

var (
	quotedText = regexp.MustCompile(`'(?:[^'\\]|''|\\.)*'`)
	comment    = regexp.MustCompile(` COMMENT ` + quotedText.String())
	quotedName = regexp.MustCompile("`(?:[^`]|``)*`")
	// tableFeatures are what CREATE TABLE ... LIKE loses, or what was never tried with the triggers.
	tableFeatures = regexp.MustCompile(`PARTITION BY|SYSTEM VERSIONING|DATA DIRECTORY|PERIOD FOR|SECONDARY_ENGINE`)
	checkPart     = regexp.MustCompile(`^CONSTRAINT (` + quotedName.String() + `) CHECK `)
)

// checkDefinitions reads the tables' definitions, and refuses what a twin could not have.
func (s *survey) checkDefinitions(ctx context.Context) error {
	for _, t := range s.twinned() {
		definition, err := catalog.Define(ctx, s.conn, s.conn.Database, t.Name)
		if err != nil {
			return err
		}
		t.planned.Fingerprint = definition.Fingerprint()
		s.checkTable(t, definition)
		for i, part := range definition.Parts() {
			if i < len(t.columns) {
				s.checkColumn(t.columns[i], strings.TrimPrefix(part, model.Ident(t.columns[i].Name)))
			} else {
				s.checkIndexOrConstraint(t, part)
			}
		}
	}
	return nil
}

func (s *survey) checkTable(t *table, definition catalog.Definition) {
	bare := quotedName.ReplaceAllString(quotedText.ReplaceAllString(string(definition), ""), "")
	if t.Engine != "InnoDB" {
		s.block(tableEngine, t.Name, "uses "+t.Engine+", which cannot commit together with a twin")
	}
	if len(t.PrimaryKey) == 0 {
		s.block(noPrimaryKey, t.Name, "has no primary key by which to find a row's twin")
	}
	if feature := tableFeatures.FindString(bare); feature != "" {
		s.block(tableFeature, t.Name, "has "+feature+", which the migration does not carry over")
	}
	if t.planned.Key() != nil && t.column(model.LegacyColumn) != nil {
		s.block(nameTaken, t.Name+"."+model.LegacyColumn, "exists, and the migration needs its name for the old key")
	}
	if counter := t.planned.Counter(); counter != nil && s.purpose == Online {
		s.warn(autoIncrement, t.Name+"."+counter.Name,
			"counts in each shape, so until the cutover the new application must take the even numbers")
	}
}

// checkColumn takes the column's definition without its name.
func (s *survey) checkColumn(c *column, definition string) {
	remark := comment.FindString(definition)
	definition = strings.Replace(definition, remark, "", 1)
	switch used := keyUsedIn(c.table, definition); {
	case c.migrates && c.Generated:
		s.block(generatedColumn, c.String(), "is a generated column", leaveOut(c)...)
	case used != nil && c.Generated:
		s.block(generatedColumn, c.String(), "is generated from "+used.String())
	case used != nil || c.migrates && strings.Contains(definition, " CHECK ("):
		s.block(failsOnBigint, "the default or the check of "+c.String(), "uses a migrating column")
	case c.migrates:
		c.planned().Bigint = s.bigintDefinition(c, definition) + remark
	}
}

var (
	defaultValue = regexp.MustCompile(` DEFAULT (` + quotedText.String() + `|\S+)`)
	blankDefault = regexp.MustCompile(`^('(\\0|[0-]|)*'|0x0+|x'0+')$`)
)

func (s *survey) bigintDefinition(c *column, definition string) string {
	bigint := "bigint NULL"
	if c.NotNull {
		bigint = "bigint NOT NULL"
	}
	if strings.Contains(c.Extra, "invisible") {
		bigint += " INVISIBLE"
	}
	match := defaultValue.FindStringSubmatch(definition)
	switch {
	case match == nil || match[1] == "NULL":
	case blankDefault.MatchString(match[1]):
		if len(c.planned().Blanks) > 0 {
			bigint += " DEFAULT 0"
		}
	case c.isKey && strings.Contains(strings.ToLower(definition[strings.Index(definition, " DEFAULT "):]), "uuid"):
		s.warn(keyDefault, c.String(), "loses its default, because no default can make a Snowflake ID")
	default:
		s.block(columnDefault, c.String(), "has the default "+match[1]+", which has no bigint counterpart")
	}
	return bigint
}

// keyUsedIn returns a migrating column that some SQL names, or nil.
func keyUsedIn(t *table, sql string) *column {
	names := quotedName.FindAllString(quotedText.ReplaceAllString(sql, ""), -1)
	for _, c := range t.columns {
		if c.migrates && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, model.Ident(c.Name)) }) {
			return c
		}
	}
	return nil
}

func (s *survey) checkIndexOrConstraint(t *table, part string) {
	bare := comment.ReplaceAllString(part, "")
	name := quotedName.FindString(bare)
	if match := checkPart.FindStringSubmatch(part); match != nil {
		if used := keyUsedIn(t, withoutHarmlessTests(t, part[len(match[0]):])); used != nil {
			s.block(failsOnBigint, "check "+name+" on "+t.Name, "looks at the value of "+used.String())
		}
		if !s.conn.MariaDB {
			t.planned.Checks = append(t.planned.Checks, model.Check{Name: unquote(name), Definition: part})
		}
		return
	}
	if strings.HasPrefix(part, "CONSTRAINT ") {
		return
	}
	if slices.ContainsFunc(t.ForeignKeys, func(key model.ForeignKey) bool {
		return strings.HasPrefix(part, "KEY "+name+" ("+strings.ReplaceAll(model.Idents(key.Columns), "`, `", "`,`")+")")
	}) {
		t.planned.KeyIndexes = append(t.planned.KeyIndexes, unquote(name))
	}
	if strings.HasPrefix(part, "PRIMARY KEY") {
		name = "PRIMARY"
	}
	// What is left of an index on whole columns is its name.
	columns := strings.Replace(bare, name+" (", "(", 1)
	if !strings.HasPrefix(part, "FULLTEXT") {
		columns = withoutWholeColumns(columns)
	}
	if used := keyUsedIn(t, columns); used != nil {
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
