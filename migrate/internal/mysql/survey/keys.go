package survey

import (
	"context"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

var (
	prismaTable  = kind{"prisma_table", "No action is needed."}
	emptyTextKey = kind{"empty_text_key", "If it is meant for UUIDs, name it."}
	byteOrder    = kind{"byte_order", "Say swapped if the application writes it with UUID_TO_BIN(uuid, 1), " +
		"and otherwise standard. With the wrong order, old links would not work."}
	doubtfulOrder = kind{"doubtful_byte_order", "Compare a row's UUID with one that the application shows."}
)

// findKeys decides which primary keys migrate.
func (s *survey) findKeys(ctx context.Context) error {
	for _, c := range s.columns(func(c *column) bool { return c.identifies() && c.canHoldUUID() && c.isSource() }) {
		c.isKey, c.order = true, s.choices.order(c.table)
		var err error
		if c.migrates, err = s.keyMigrates(ctx, c); err == nil && c.migrates && c.isBinary() {
			err = s.checkByteOrder(ctx, c)
		}
		if err != nil {
			return fmt.Errorf("read %s: %w", c, err)
		}
	}
	return nil
}

func (s *survey) keyMigrates(ctx context.Context, c *column) (bool, error) {
	switch {
	case s.choices.forces(c):
		return true, nil
	case !s.choices.selects(c.table) || s.choices.keeps(c):
		return false, nil
	case c.table.Name == "_prisma_migrations":
		s.warn(prismaTable, c.table.Name, "is Prisma's own table, so it stays")
		return false, nil
	case !c.isText():
		return true, nil
	}
	var hasRows, hasUUID bool
	query := fmt.Sprintf("SELECT EXISTS (SELECT 1%[1]s), EXISTS (SELECT 1%[1]s WHERE %s)",
		c.table.from(), c.uuids().IsUUID(c.sql()))
	if err := s.conn.Scan(ctx, query, &hasRows, &hasUUID); err != nil || hasRows {
		return hasUUID, err
	}
	if c.isMeantForUUIDs() || slices.Contains(s.choices.only, c.table) {
		return true, nil
	}
	s.warn(emptyTextKey, c.String(), "is a text key with no rows to show whether it holds UUIDs, so it stays", refFlag(c))
	return false, nil
}

// checkByteOrder insists on being told the order. The bytes only hint at it: in the right order, the
// digit that holds the version is the same in most keys.
func (s *survey) checkByteOrder(ctx context.Context, c *column) error {
	const enough = 20
	var rows, standard, swapped int
	query := fmt.Sprintf("SELECT COUNT(*), COUNT(DISTINCT SUBSTR(k, 13, 1)), COUNT(DISTINCT LEFT(k, 1)) FROM ("+
		"(SELECT HEX(%[1]s) AS k%[2]s ORDER BY %[1]s LIMIT 500) UNION ALL "+
		"(SELECT HEX(%[1]s)%[2]s ORDER BY %[1]s DESC LIMIT 500)"+
		") sample", c.sql(), c.table.from())
	if err := s.conn.Scan(ctx, query, &rows, &standard, &swapped); err != nil {
		return err
	}
	likely, other := model.Standard, model.Swapped
	if swapped < standard {
		likely, other = other, likely
	}
	switch {
	case c.order == "":
		s.blockOrder(c, likely, other)
	case c.order == other && rows >= enough && min(standard, swapped) <= 2 && max(standard, swapped) > 4:
		s.warn(doubtfulOrder, c.String(), fmt.Sprintf("was said to be %s, but its bytes look %s", c.order, likely))
	}
	return nil
}

func (s *survey) blockOrder(c *column, likely, other model.Form) {
	flags := []string{flag("--byte-order", string(likely)), flag("--byte-order", string(other))}
	s.block(byteOrder, c.String(), "is binary, and its bytes do not show in which order they lie",
		append(flags, leaveOut(c)...)...)
}
