package survey

import (
	"context"
	"regexp"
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
	localTime       = kind{"local_time", "Drop it until finalize: the copy runs in UTC, where its result may differ."}
	autoIncrement   = kind{"auto_increment", "Keep the transactions that insert there short, and the overlap too."}
)

var (
	quotedText = regexp.MustCompile(`'(?:[^'\\]|''|\\.)*'`)
	comment    = regexp.MustCompile(` COMMENT ` + quotedText.String())
	quotedName = regexp.MustCompile("`(?:[^`]|``)*`")
	// tableFeatures are what CREATE TABLE ... LIKE loses, or what was never tried with the triggers.
	tableFeatures = regexp.MustCompile(`PARTITION BY|SYSTEM VERSIONING|DATA DIRECTORY|PERIOD FOR|SECONDARY_ENGINE`)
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
			"counts in each shape, so until the cutover one application's inserts wait for the other's transactions")
	}
}

// checkColumn takes the column's definition without its name.
func (s *survey) checkColumn(c *column, definition string) {
	remark := comment.FindString(definition)
	definition = strings.Replace(definition, remark, "", 1)
	readsZone := usedIn(c.table, definition, (*column).readsAsLocalTime) != nil
	c.followsZone = c.Generated && readsZone
	switch used := keyUsedIn(c.table, definition); {
	case c.migrates && c.Generated:
		s.block(generatedColumn, c.String(), "is a generated column", leaveOut(c)...)
	case used != nil && c.Generated:
		s.block(generatedColumn, c.String(), "is generated from "+used.String())
	case c.followsZone && strings.Contains(c.Extra, "stored"):
		s.block(localTime, c.String(), "is stored from a timestamp")
	case readsZone && strings.Contains(definition, " CHECK ("):
		s.block(localTime, "the check of "+c.String(), "uses a timestamp")
	case used != nil || c.migrates && strings.Contains(definition, " CHECK ("):
		s.block(failsOnBigint, "the default or the check of "+c.String(), "uses a migrating column")
	case c.migrates:
		c.planned().Bigint = s.bigintDefinition(c, definition) + remark
	}
}

var (
	defaultValue = regexp.MustCompile(` DEFAULT (` + quotedText.String() + `|\S+)`)
	makesUUID    = regexp.MustCompile(`(?i) DEFAULT .*(uuid\w*|sys_guid)\(`)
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
	case c.isKey && makesUUID.MatchString(definition):
		s.warn(keyDefault, c.String(), "loses its default, because no default can make a Snowflake ID")
	default:
		s.block(columnDefault, c.String(), "has the default "+match[1]+", which has no bigint counterpart")
	}
	return bigint
}

// keyUsedIn returns a migrating column that some SQL names, or nil.
func keyUsedIn(t *table, sql string) *column {
	return usedIn(t, sql, func(c *column) bool { return c.migrates })
}

func usedIn(t *table, sql string, match func(*column) bool) *column {
	for _, name := range quotedName.FindAllString(quotedText.ReplaceAllString(sql, ""), -1) {
		if c := t.column(unquote(name)); c != nil && match(c) {
			return c
		}
	}
	return nil
}

// readsAsLocalTime reports whether an expression on the column can depend on the session's time zone.
func (c *column) readsAsLocalTime() bool { return c.class() == model.Timestamp || c.followsZone }
