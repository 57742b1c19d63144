package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var (
	unclearReference = kind{"unclear_reference", "Say whether it is a reference."}
	emptyReference   = kind{"empty_reference", "Say whether it is a reference."}
	emptyColumn      = kind{"empty_column", "If it is meant for keys, name it."}
	unreadTable      = kind{
		"unread_table", "If it holds keys of the migrating tables, run as its owner, with row security not forced.",
	}
	keysInJSON = kind{
		"keys_in_json", "Have the application look them up by legacy_uuid, or rewrite them from snowkey.map.",
	}
)

// findReferences decides, from their values, which columns are loose references.
func (s *survey) findReferences(ctx context.Context) error {
	keys := s.columns((*column).migrates)
	candidates := s.columns(func(c *column) bool {
		return c.fate == undecided && c.isSource() && (c.hasRoomForUUIDs() || c.isJSON())
	})
	var samples []*sample
	var unread []*table
	for _, c := range candidates {
		c.fate = stays
		switch {
		case s.choices.forces(c):
			c.fate = migrates
		case len(keys) == 0 || s.choices.keeps(c) || c.Name == model.LegacyColumn:
		case c.table.Readable:
			sample, err := s.sample(ctx, c)
			if err != nil {
				return err
			}
			samples = append(samples, sample)
		case !slices.Contains(unread, c.table):
			unread = append(unread, c.table)
			s.warn(unreadTable, c.table.String(), "cannot be read in full by this role, so it was not searched for references")
		}
	}
	if err := s.lookUp(ctx, samples); err != nil {
		return fmt.Errorf("look sampled values up among the keys: %w", err)
	}
	for _, sample := range samples {
		s.judge(sample)
	}
	s.judgeEmpty(keys)
	return nil
}

func (s *survey) judge(sample *sample) {
	c := sample.column
	e := sample.tally(s.holders)
	e.Outcome = e.Judge()
	c.empty = e.Sampled == 0
	seen := fmt.Sprintf("%d of %d sampled values are keys of %s", e.Migrating, e.Sampled, strings.Join(e.Tables, ", "))
	switch {
	case c.isJSON() && e.Migrating > 0:
		s.warn(keysInJSON, c.String(), "is JSON that holds keys, which stay UUIDs: "+seen)
		return
	case c.isJSON() || len(sample.uuids) == 0:
		return
	case e.Outcome == run.Migrates:
		c.fate = migrates
	case e.Outcome == run.Unclear:
		remedies := []remedy{refFlag(c), keepFlag(c)}
		// Random UUIDs never meet by chance, so the rest are likely to be keys of deleted rows. But
		// migrating would cut off the references to keys that stay, and cannot take other text.
		if e.Staying > 0 || len(sample.uuids) < e.Sampled {
			slices.Reverse(remedies)
		}
		if e.Staying > 0 {
			seen += fmt.Sprintf(", and %d are keys that stay", e.Staying)
		}
		s.block(unclearReference, c.String(), "may or may not be a reference: "+seen, remedies...)
	}
	s.Evidence = append(s.Evidence, e)
}

// judgeEmpty goes by the names of the columns whose samples found no value.
func (s *survey) judgeEmpty(keys []*column) {
	tableNames := make([]string, len(keys))
	for i, key := range keys {
		tableNames[i] = run.SnakeCase(key.table.Rel)
	}
	for _, c := range s.columns(func(c *column) bool { return c.empty && c.hasRoomForUUIDs() }) {
		isUUID := c.elementType() == "uuid"
		forms := run.TableNamesIn(c.Name, isUUID)
		i := slices.IndexFunc(tableNames, func(table string) bool { return run.PointsAt(forms, table, isUUID) })
		if slices.Contains(forms, "parent") && i < 0 {
			i = slices.IndexFunc(keys, func(key *column) bool { return key.table == c.table })
		}
		switch {
		case i >= 0:
			problem := "is empty and has no foreign key, but its name points at " + keys[i].table.String()
			s.block(emptyReference, c.String(), problem, refFlag(c), keepFlag(c))
		case isUUID && !makesUUID.MatchString(c.Default):
			s.warn(emptyColumn, c.String(), "is empty and has no foreign key, so it stays a "+c.Base, refFlag(c))
		}
	}
}
