package survey

import (
	"context"
	"fmt"
	"slices"
)

var (
	prismaTable  = kind{"prisma_table", "No action is needed."}
	emptyTextKey = kind{"empty_text_key", "If it is meant for UUIDs, name it."}
)

// uuidPattern matches a UUID in its usual form, in Go and in PostgreSQL alike.
const uuidPattern = `[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}`

// asText is the column's value as text that can be matched, which not every collation allows.
func (c *column) asText() string { return c.ident() + `::text COLLATE "C"` }

// looksLikeUUID is the SQL test for a text column.
func (c *column) looksLikeUUID() string { return fmt.Sprintf(`(%s ~ '^%s$')`, c.asText(), uuidPattern) }

// findKeys decides which primary keys migrate.
func (s *survey) findKeys(ctx context.Context) error {
	keys := s.columns(func(c *column) bool { return c.identifies() && c.canHoldUUID() && c.isSource() })
	for _, c := range keys {
		moves, err := s.keyMigrates(ctx, c)
		if err != nil {
			return err
		}
		c.isKey = true
		c.fate = stays
		if moves {
			c.fate = migrates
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
	case c.table.Rel == "_prisma_migrations":
		s.warn(prismaTable, c.table.String(), "is Prisma's own table, so it stays")
		return false, nil
	case c.isUUID():
		return true, nil
	case !c.table.Readable:
		return false, nil // findReferences warns of the table.
	default:
		return s.holdsUUIDs(ctx, c)
	}
}

// holdsUUIDs reports whether a text key has any UUID, or is empty and meant for them.
func (s *survey) holdsUUIDs(ctx context.Context, c *column) (bool, error) {
	hasRows, err := s.hasRow(ctx, c.table, "true")
	switch {
	case err != nil:
		return false, err
	case hasRows:
		return s.hasRow(ctx, c.table, c.looksLikeUUID())
	case c.Length == uuidLength || makesUUID.MatchString(c.Default) || slices.Contains(s.choices.named, c.table):
		return true, nil
	}
	s.warn(emptyTextKey, c.String(), "is a text key with no rows to show whether it holds UUIDs, so it stays", refFlag(c))
	return false, nil
}
