package survey

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

var (
	columnType       = kind{"column_type", "Change it to char(36), varchar or binary(16), with hyphens in the text."}
	notUUIDs         = kind{"not_uuids", "Correct the rows, or leave the column as it is."}
	mixedCase        = kind{"mixed_case", "Bring the rows to one letter case, or leave the column as it is."}
	blankReferences  = kind{"blank_references", "Set them to NULL first, if you prefer."}
	textReference    = kind{"text_reference", "Keep it, if it takes other values."}
	brokenConstraint = kind{"broken_constraint", "Correct or delete those rows."}
)

// values says what a column holds.
type values struct {
	hasEmpty, hasNil, hasCapitals, hasSmallLetters bool
	// other is an example of a value that is neither a UUID nor empty.
	other sql.NullString
}

// checkValues reads every value of the migrating columns.
func (s *survey) checkValues(ctx context.Context) error {
	for _, t := range s.twinned() {
		if err := s.readValues(ctx, t); err != nil {
			return fmt.Errorf("read the keys of %s: %w", t.Name, err)
		}
	}
	columns := s.columns(func(c *column) bool { return c.migrates })
	keys := model.Filter(columns, func(c *column) bool { return c.isKey })
	s.nilIsKey = slices.ContainsFunc(keys, func(key *column) bool { return key.values.hasNil })
	for _, c := range columns {
		// A column with no letters yet follows those that it refers to, or else the database's keys.
		c.planned().Capitals = c.isText() && inCapitals(c.lineage(), inCapitals(keys, false))
		c.planned().Blanks = s.blanks(c)
		s.judgeValues(c)
	}
	return nil
}

func (s *survey) readValues(ctx context.Context, t *table) error {
	var results []string
	var dest []any
	anyRow := func(test string, found *bool) {
		results, dest = append(results, "MAX("+test+") IS TRUE"), append(dest, found)
	}
	for _, c := range model.Filter(t.columns, func(c *column) bool { return c.migrates }) {
		u, value := c.planned(), c.sql()
		anyRow(value+" = "+u.BlankValue(model.NilUUID), &c.values.hasNil)
		if c.isNative() {
			continue
		}
		anyRow(value+" = ''", &c.values.hasEmpty)
		shown := "LEFT(CAST(" + value + " AS char), 60)"
		if c.Collation == "" {
			shown = "HEX(LEFT(" + value + ", 40))"
		}
		results = append(results, fmt.Sprintf("MIN(IF(%s OR %s = '', NULL, %s))", u.IsUUID(value), value, shown))
		dest = append(dest, &c.values.other)
		if c.isText() {
			anyRow(model.HasCapitals(value), &c.values.hasCapitals)
			anyRow(model.HasSmallLetters(value), &c.values.hasSmallLetters)
		}
	}
	if len(results) == 0 {
		return nil
	}
	return s.conn.Scan(ctx, "SELECT "+strings.Join(results, ", ")+t.from(), dest...)
}

// inCapitals reports whether some columns are all in upper case, or returns otherwise if they hold no letters.
func inCapitals(columns []*column, otherwise bool) bool {
	if slices.ContainsFunc(columns, func(c *column) bool { return c.values.hasSmallLetters }) {
		return false
	}
	return otherwise || slices.ContainsFunc(columns, func(c *column) bool { return c.values.hasCapitals })
}

// blanks returns the values of a column that become 0. It agrees with the column that it refers to.
func (s *survey) blanks(c *column) []model.Blank {
	source := c.sources()[0]
	if source.isKey || c.planned().Legacy {
		return nil
	}
	var blanks []model.Blank
	if source.isText() || source.Base == "varbinary" {
		blanks = append(blanks, model.Empty)
	}
	if !s.nilIsKey {
		blanks = append(blanks, model.NilUUID)
	}
	if source.values.hasNil && !source.values.hasEmpty {
		slices.Reverse(blanks)
	}
	// An index that tells the two apart could not do so if both were 0.
	if source.Unique && len(blanks) > 1 {
		return blanks[:1]
	}
	return blanks
}

func (s *survey) judgeValues(c *column) {
	u, v := c.planned(), c.values
	isPadded := c.Base == "binary" && c.Length > uuidLength
	switch {
	case c.isText() && (c.Length < uuidLength || isPadded):
		s.block(columnType, c.String(), "has the type "+c.Type+", which does not fit a UUID's usual text", leaveOut(c)...)
	case v.other.Valid:
		problem := fmt.Sprintf("holds values that are not UUIDs, such as %q", v.other.String)
		s.block(notUUIDs, c.String(), problem, leaveOut(c)...)
	case v.hasEmpty && !slices.Contains(u.Blanks, model.Empty):
		s.block(notUUIDs, c.String(), "holds an empty string, which is not a UUID", leaveOut(c)...)
	case v.hasCapitals && v.hasSmallLetters && c.table.planned.HasOneCase(c.table.planned.Column(c.Name)):
		s.block(mixedCase, c.String(), "holds UUIDs in both letter cases, and its collation tells them apart", leaveOut(c)...)
	case v.hasEmpty || v.hasNil && slices.Contains(u.Blanks, model.NilUUID):
		s.warn(blankReferences, c.String(), "holds empty strings or all-zero UUIDs, which become 0")
	case u.Loose && c.isText():
		s.warn(textReference, c.String(), "will refuse anything but a UUID or an empty string", keepFlag(c))
	}
}

// checkOrphans refuses rows whose parents are missing. The twin's foreign key would refuse their updates.
func (s *survey) checkOrphans(ctx context.Context) error {
	for _, t := range s.twinned() {
		for _, key := range t.ForeignKeys {
			var broken bool
			if err := s.conn.Scan(ctx, "SELECT "+key.HasOrphans(t.Name), &broken); err != nil {
				return fmt.Errorf("check the foreign key %s of %s: %w", key.Name, t.Name, err)
			}
			if broken {
				s.block(brokenConstraint, "foreign key "+key.Name+" on "+t.Name, "has rows whose parents do not exist")
			}
		}
	}
	return nil
}
