package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
)

// checkValues reads the migrating columns in full, for values that cannot become IDs.
func (s *survey) checkValues(ctx context.Context) error {
	columns := slices.DeleteFunc(s.migrating(), func(c *column) bool { return !c.table.Readable })
	var zeroKey *column
	for _, c := range columns {
		if !c.Owns {
			continue
		}
		n, err := s.count(ctx, c.table, fmt.Sprintf("%s = '%s'", c.ident(), expr.ZeroUUID))
		if err != nil {
			return err
		}
		if n > 0 {
			zeroKey = c
		}
	}
	if slices.ContainsFunc(columns, func(c *column) bool { return c.Loose }) {
		s.warn("each reference with no foreign key", "makes a write wait, until finalize, if the row that it names was inserted by another transaction that is still open",
			"Make sure that no transaction waits for such a write on a second connection, as an audit logger might.")
	}
	for _, c := range columns {
		// A column must agree with those that it refers to on what a blank becomes.
		c.Blank = zeroKey == nil && !c.Legacy && slices.ContainsFunc(append(c.ancestors(), c), func(a *column) bool { return a.Loose })
		if c.Loose {
			if err := s.checkBlanks(ctx, c, zeroKey); err != nil {
				return err
			}
		}
		if c.Base != "uuid" && (c.Owns || c.Loose) { // any other holds only its parent's values
			if err := s.checkText(ctx, c); err != nil {
				return fmt.Errorf("read %s: %w", c, err)
			}
		}
	}
	return nil
}

func (s *survey) count(ctx context.Context, t *table, where string) (n int64, err error) {
	if err := s.tx.QueryRow(ctx, "SELECT count(*) FROM "+t.SQL()+" WHERE "+where).Scan(&n); err != nil {
		return 0, fmt.Errorf("read %s: %w", t.Name, err)
	}
	return n, nil
}

func (s *survey) checkBlanks(ctx context.Context, c, zeroKey *column) error {
	n, err := s.count(ctx, c.table, expr.IsBlank(&c.Column, c.ident()))
	if err != nil || n == 0 {
		return err
	}
	outcome := "they become 0, which is no row's ID"
	if zeroKey != nil {
		outcome = fmt.Sprintf("the all-zero UUID is a key of %s, so it becomes that row's ID", zeroKey.table.Name)
	}
	s.warn(c.String(), fmt.Sprintf("holds an empty string or the all-zero UUID in %d rows: %s", n, outcome),
		fmt.Sprintf("If they should be NULL, first run: UPDATE %s SET %s = NULL WHERE %s", c.table.SQL(), c.ident(), expr.IsBlank(&c.Column, c.ident())))
	return nil
}

func (s *survey) checkText(ctx context.Context, c *column) error {
	where := "NOT " + c.looksLikeUUID()
	if c.Blank {
		where += " AND " + c.ident() + " <> ''"
	}
	odd, err := s.texts(ctx, fmt.Sprintf("SELECT DISTINCT quote_literal(left(v, 40)) FROM (SELECT %s::text AS v FROM %s WHERE %s LIMIT 3) odd",
		c.ident(), c.table.SQL(), where))
	if err != nil {
		return err
	}
	if len(odd) > 0 {
		s.block(c.String(), "holds values that are not UUIDs, such as "+strings.Join(odd, ", "),
			"Give those rows UUIDs, or leave the column as it is.", flag("--keep", c))
	}
	if len(odd) == 0 && c.Loose {
		s.warn(c.String(), "is text, and from start on refuses any value but a UUID or an empty string",
			"If the application may write other values there, leave the column as it is.", flag("--keep", c))
	}
	if !c.Owns {
		return nil
	}
	twins, err := s.texts(ctx, fmt.Sprintf(`SELECT min(v) || ' and ' || max(v) FROM (SELECT %[1]s::text COLLATE "C" AS v FROM %[2]s) k
		WHERE lower(v) IN (SELECT lower(%[1]s::text COLLATE "C") FROM %[2]s WHERE %[1]s::text COLLATE "C" ~ '[A-F]')
		GROUP BY lower(v) HAVING min(v) <> max(v) LIMIT 1`, c.ident(), c.table.SQL()))
	if len(twins) > 0 {
		s.block(c.String(), "has keys that differ only in letter case, such as "+twins[0],
			"Merge those rows or give one a new UUID, or leave the column as it is.", flag("--keep", c))
	}
	return err
}
