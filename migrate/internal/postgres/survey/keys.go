package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// uuidPattern matches a UUID in its usual form, in Go and in PostgreSQL alike.
const uuidPattern = `[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}`

// looksLikeUUID is the SQL test for a text column. The "C" collation allows it under any other.
func (c *column) looksLikeUUID() string {
	return fmt.Sprintf(`(%s::text COLLATE "C" ~ '^%s$')`, c.ident(), uuidPattern)
}

// identifies reports whether c is its table's key: all of the primary key, or the part named id.
func (c *column) identifies() bool {
	pk := c.table.PrimaryKey
	return slices.Contains(pk, c.Name) && (len(pk) == 1 || strings.EqualFold(c.Name, "id"))
}

// isSource reports whether c's values start in c and not in a column that it refers to. In a cycle
// of foreign keys, the tables' keys count as the source.
func (c *column) isSource() bool {
	for _, a := range c.ancestors() {
		if !slices.Contains(a.ancestors(), c) || a.identifies() && !c.identifies() {
			return false
		}
	}
	return true
}

// findKeys decides which primary keys migrate.
func (s *survey) findKeys(ctx context.Context) error {
	for _, c := range s.columns(func(c *column) bool { return c.identifies() && c.canHoldUUID() && c.isSource() }) {
		c.fate, c.Owns = stays, true
		forced := slices.Contains(s.choices.refs, c)
		if !forced && (!s.choices.selects(c.table) || slices.Contains(s.choices.keep, c)) {
			continue
		}
		if c.table.Rel == "_prisma_migrations" && !forced {
			s.warn(c.table.String(), "is Prisma's own table, so it stays", "No action is needed.")
			continue
		}
		if c.Base != "uuid" && !forced {
			holds, err := s.holdsUUIDs(ctx, c)
			if err != nil {
				return fmt.Errorf("read the key %s: %w", c, err)
			}
			if !holds {
				continue
			}
		}
		c.fate = migrates
	}
	return nil
}

// holdsUUIDs reports whether a text key has any UUID, or is empty and meant for them.
func (s *survey) holdsUUIDs(ctx context.Context, c *column) (bool, error) {
	if !c.table.Readable {
		return false, nil // findReferences warns of the table
	}
	var hasRows, hasUUIDs bool
	err := s.tx.QueryRow(ctx, fmt.Sprintf(`SELECT EXISTS (SELECT FROM %[1]s), EXISTS (SELECT FROM %[1]s WHERE %[2]s)`,
		c.table.SQL(), c.looksLikeUUID())).Scan(&hasRows, &hasUUIDs)
	if err != nil || hasRows {
		return hasUUIDs, err
	}
	if c.Length == 36 || makesUUID.MatchString(c.Default) || slices.Contains(s.choices.named, c.table) {
		return true, nil
	}
	s.warn(c.String(), "is a text key with no rows to show whether it holds UUIDs, so it stays",
		"If it is meant for UUIDs, name it.", flag("--ref", c))
	return false, nil
}

// followForeignKeys gives each referring column the fate of the columns that it refers to.
func (s *survey) followForeignKeys(context.Context) error {
	followers := s.columns(func(c *column) bool { return len(c.parents) > 0 })
	fates := make([]fate, len(followers))
	for i, c := range followers {
		var moving, staying *column
		for _, a := range append(c.ancestors(), c) {
			if a.fate == migrates {
				moving = a
			} else if a.isSource() {
				staying = a
			}
		}
		switch {
		case moving != nil && staying != nil:
			s.block(c.String(), fmt.Sprintf("is tied by foreign keys to %s, which migrates, and to %s, which stays", moving, staying),
				"Migrate both or neither.", flag("--ref", staying), flag("--keep", moving))
		case moving != nil && slices.Contains(s.choices.keep, c):
			s.block(c.String(), fmt.Sprintf("cannot be kept: it has a foreign key to %s, which migrates", moving),
				"Keep that column too, or drop the foreign key.", flag("--keep", moving))
		case moving != nil:
			fates[i] = migrates
		case staying != nil && slices.Contains(s.choices.refs, c):
			s.block(c.String(), fmt.Sprintf("cannot migrate: it has a foreign key to %s, which stays", staying),
				"Migrate that column too, or drop the foreign key.", flag("--ref", staying))
		}
	}
	for i, c := range followers {
		c.fate = max(stays, fates[i])
	}
	for _, t := range s.choices.named {
		if s.choices.selects(t) && !slices.ContainsFunc(t.Columns, func(c *column) bool { return c.fate == migrates }) {
			s.block(t.String(), "is named by --tables, but has no UUID key of its own and refers to no migrating one",
				"Leave it out, or name the table that its key refers to as well.")
		}
	}
	return nil
}
