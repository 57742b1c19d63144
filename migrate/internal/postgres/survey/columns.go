package survey

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

var (
	generatedColumn = kind{"generated_column", "Make it a plain one with ALTER COLUMN ... DROP EXPRESSION."}
	columnType      = kind{"column_type", "Change it to plain uuid, text or char(36) first."}
	twoKeys         = kind{"two_keys", "Rename the one that is not the row's own key."}
	fixedDefault    = kind{
		"column_default", "Drop the default and have the application supply the value; set a bigint one after finalize.",
	}
	randomDefault = kind{
		"random_default",
		"Run ALTER TABLE ... ALTER COLUMN ... DROP DEFAULT, or SET DEFAULT NULL if it is the domain's.",
	}
)

// makesUUID matches a default that only calls a UUID generator, such as gen_random_uuid().
var makesUUID = regexp.MustCompile(`(?i)^\(*` +
	`([\w"]+\.)?` + // The schema.
	`[\w"]*(uuid_?(generate|v?[1-8])\w*|(random|gen|generate|new)_uuid\w*)"?\(\)\)*` + // The call.
	anyCasts)

// anyCasts matches the casts that end an expression, as PostgreSQL prints them.
const anyCasts = `(::([\w .[:^ascii:]]|"[^"]*")+(\(\d+\))?(\[\])?\)*)*$`

// nullDefault matches what DEFAULT NULL leaves on a varchar or a domain.
var nullDefault = regexp.MustCompile(`^\(*NULL` + anyCasts)

// checkColumns refuses the columns that cannot become bigints.
func (s *survey) checkColumns(context.Context) error {
	for _, c := range s.columns((*column).migrates) {
		s.checkColumn(c)
	}
	return nil
}

func (s *survey) checkColumn(c *column) {
	refuse := func(k kind, problem string) { s.block(k, c.String(), problem, leaveOut(c)) }
	isOtherKey := func(other *column) bool { return other != c && other.planned != nil && other.planned.Legacy }
	switch {
	case c.Generated:
		refuse(generatedColumn, "is a generated column")
	case !c.hasRoomForUUIDs():
		refuse(columnType, "has the type "+c.Type+", which has no room for a UUID")
	case c.elementType() == "character" && c.Length > uuidLength:
		refuse(columnType, "has the type "+c.Type+", which pads each UUID with spaces")
	case c.isArray():
		s.checkArray(c)
	case c.planned.Legacy && slices.ContainsFunc(c.table.columns, isOtherKey):
		refuse(twoKeys, "is one of two keys in its table, and only one can stay as legacy_uuid")
	case c.planned.HasDefault && !c.defaultIsRandom():
		s.block(fixedDefault, c.String(), "has the default "+c.Default+", which has no bigint counterpart")
	case c.planned.HasDefault && !c.NotNull:
		s.block(randomDefault, c.String(),
			"is a nullable reference with a random default, which would replace a NULL written in the other shape")
	}
}

// defaultIsRandom reports whether a new ID can stand in for the default. Any function is taken to
// make a key's default random, since the key could not otherwise be unique.
func (c *column) defaultIsRandom() bool {
	isFixed := anyUUID.MatchString(c.Default) || strings.Contains(c.Default, "current_setting")
	return makesUUID.MatchString(c.Default) || c.isKey && !isFixed
}
