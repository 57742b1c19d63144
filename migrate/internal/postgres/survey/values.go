package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
)

var (
	notUUIDs       = kind{"not_uuids", "Give those rows UUIDs, or leave the column as it is."}
	keysInTwoCases = kind{"keys_in_two_cases", "Merge those rows or give one a new UUID, or leave the column as it is."}
	blankValues    = kind{"blank_references", "If they should be NULL, first set them so."}
	textReference  = kind{
		"text_reference", "If the application may write other values there, leave the column as it is.",
	}
	looseWaits = kind{
		"loose_reference_waits",
		"Make sure that no transaction waits for such a write on a second connection, as an audit logger might.",
	}
)

// checkValues reads the migrating columns in full, for values that cannot become IDs.
func (s *survey) checkValues(ctx context.Context) error {
	columns := s.columns(func(c *column) bool { return c.migrates() && c.table.Readable && c.planned.Kind != 0 })
	zeroKey, err := s.findZeroKey(ctx, columns)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(columns, (*column).isLoose) {
		s.warn(looseWaits, "each reference with no foreign key", "makes a write wait, until finalize, "+
			"if the row that it names was inserted by another transaction that is still open")
	}
	for _, c := range columns {
		// A column must agree with those that it refers to on what a blank becomes.
		c.planned.Blank = zeroKey == nil && !c.planned.Legacy && slices.ContainsFunc(c.lineage(), (*column).isLoose)
		check := s.checkScalars
		if c.isArray() {
			check = s.checkElements
		}
		if err := check(ctx, c, zeroKey); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) checkScalars(ctx context.Context, c, zeroKey *column) error {
	if err := s.checkBlanks(ctx, c, zeroKey); err != nil {
		return err
	}
	if err := s.checkText(ctx, c); err != nil {
		return fmt.Errorf("read %s: %w", c, err)
	}
	if err := s.checkLetterCase(ctx, c); err != nil {
		return fmt.Errorf("read %s: %w", c, err)
	}
	return nil
}

func (c *column) isLoose() bool { return c.planned != nil && c.planned.Loose }

// findZeroKey returns a key that holds the all-zero UUID, or nil.
func (s *survey) findZeroKey(ctx context.Context, columns []*column) (*column, error) {
	for _, c := range columns {
		if !c.isKey {
			continue
		}
		found, err := s.hasRow(ctx, c.table, fmt.Sprintf("%s = '%s'", c.ident(), expr.ZeroUUID))
		if err != nil || found {
			return c, err
		}
	}
	return nil, nil
}

func (s *survey) checkBlanks(ctx context.Context, c, zeroKey *column) error {
	if !c.isLoose() {
		return nil
	}
	n, err := s.count(ctx, c.table, expr.IsBlank(c.planned, c.ident()))
	s.warnOfBlanks(c, zeroKey, n)
	return err
}

func (s *survey) warnOfBlanks(c, zeroKey *column, n int64) {
	if n == 0 {
		return
	}
	c.hasBlanks = c.planned.Blank
	outcome := "they become 0, which is no row's ID"
	if zeroKey != nil {
		outcome = fmt.Sprintf("the all-zero UUID is a key of %s, so it becomes that row's ID", zeroKey.table.Name)
	}
	s.warn(blankValues, c.String(), fmt.Sprintf("holds an empty string or the all-zero UUID in %d rows: %s", n, outcome))
}

// checkText looks for text that is no UUID. A column that a foreign key guards holds only its parent's values.
func (s *survey) checkText(ctx context.Context, c *column) error {
	if c.isUUID() || !c.isKey && !c.isLoose() {
		return nil
	}
	isOdd := "NOT " + c.looksLikeUUID()
	if c.planned.Blank {
		isOdd += " AND " + c.ident() + " <> ''"
	}
	examples, err := s.read(ctx, fmt.Sprintf(
		"SELECT DISTINCT quote_literal(left(value, %d)) FROM (SELECT %s::text AS value FROM %s WHERE %s LIMIT 3) odd",
		scalarWidth, c.ident(), c.table.SQL(), isOdd))
	s.judgeText(c, examples)
	return err
}

// judgeText takes examples of the values of a text column that are no UUIDs.
func (s *survey) judgeText(c *column, examples []string) {
	if len(examples) > 0 {
		s.block(notUUIDs, c.String(), "holds values that are not UUIDs, such as "+strings.Join(examples, ", "), keepFlag(c))
	} else if c.isLoose() {
		s.warn(textReference, c.String(),
			"is text, and from start on refuses any value but a UUID or an empty string", keepFlag(c))
	}
}

// twoCasesSQL finds two values of the text %[1]s, in the table %[2]s, that differ only in letter case.
const twoCasesSQL = `SELECT min(key) || ' and ' || max(key) FROM (SELECT %[1]s AS key FROM %[2]s) keys
	WHERE lower(key) IN (SELECT lower(%[1]s) FROM %[2]s WHERE %[1]s ~ '[A-F]')
	GROUP BY lower(key) HAVING min(key) <> max(key) LIMIT 1`

// checkLetterCase looks for two text keys that are one UUID, and so would get one ID.
func (s *survey) checkLetterCase(ctx context.Context, c *column) error {
	if c.isUUID() || !c.isKey {
		return nil
	}
	example, err := s.read(ctx, fmt.Sprintf(twoCasesSQL, c.asText(), c.table.SQL()))
	if len(example) > 0 {
		s.block(keysInTwoCases, c.String(), "has keys that differ only in letter case, such as "+example[0], keepFlag(c))
	}
	return err
}
