package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var (
	unclearReference = kind{"unclear_reference", "Say whether it is a reference."}
	emptyReference   = kind{"empty_reference", "Say whether it is a reference."}
	emptyColumn      = kind{"empty_column", "If it is meant for keys, name it."}
	keysInJSON       = kind{"keys_in_json", "Look them up by legacy_uuid, or rewrite them from the map."}
	mixedParents     = kind{"mixed_parents", "Migrate both or neither."}
	keptReference    = kind{"kept_reference", "Keep that key too, or drop the foreign key."}
	forcedReference  = kind{"forced_reference", "Migrate that key too, or drop the foreign key."}
)

// candidates returns the columns that could be loose references, and that no flag speaks of.
func (s *survey) candidates() []*column {
	return s.columns(func(c *column) bool {
		isOpen := !c.isKey && !c.migrates && c.isSource() && !s.choices.keeps(c)
		return isOpen && (c.canHoldUUID() || c.Base == "json")
	})
}

// findReferences decides, from their values, which columns are loose references.
func (s *survey) findReferences(ctx context.Context) error {
	keys := s.columns(func(c *column) bool { return c.migrates })
	samples, err := s.sample(ctx, s.candidates())
	if err != nil {
		return err
	}
	for _, sample := range samples {
		c := sample.column
		c.order = s.choices.order(c.table)
		if sample.evidence.Migrating > 0 {
			c.order = sample.order
		}
		if c.migrates = s.choices.forces(c); !c.migrates {
			s.judge(sample)
		} else if c.isBinary() && c.order == "" {
			s.blockOrder(c, model.Standard, model.Swapped)
		}
	}
	s.judgeEmpty(keys)
	return nil
}

func (s *survey) judge(sample *sample) {
	c, e := sample.column, sample.evidence
	c.empty = e.Sampled == 0
	seen := fmt.Sprintf("%d of %d sampled values are keys of %s", e.Migrating, e.Sampled, strings.Join(e.Tables, ", "))
	switch {
	case sample.isJSON && e.Migrating > 0:
		s.warn(keysInJSON, c.String(), "is JSON that holds keys, which stay UUIDs: "+seen)
		return
	case sample.isJSON || len(sample.uuids) == 0:
		return
	case e.Outcome == run.Migrates:
		c.migrates = true
	case e.Outcome == run.Unclear:
		flags := []string{refFlag(c), keepFlag(c)}
		// Migrating would cut off the references to keys that stay, and cannot take other text.
		if e.Staying > 0 || len(sample.uuids) < e.Sampled {
			slices.Reverse(flags)
		}
		s.block(unclearReference, c.String(), "may or may not be a reference: "+seen, flags...)
	}
	s.Evidence = append(s.Evidence, e)
}

// judgeEmpty goes by the names of the columns whose samples found no value.
func (s *survey) judgeEmpty(keys []*column) {
	for _, c := range s.columns(func(c *column) bool { return c.empty && c.canHoldUUID() }) {
		forms := run.TableNamesIn(c.Name, c.isMeantForUUIDs())
		i := slices.IndexFunc(keys, func(key *column) bool {
			isParent := key.table == c.table && slices.Contains(forms, "parent")
			return isParent || run.PointsAt(forms, run.SnakeCase(key.table.Name), c.isMeantForUUIDs())
		})
		switch {
		case i >= 0:
			problem := "is empty and has no foreign key, but its name points at " + keys[i].table.Name
			s.block(emptyReference, c.String(), problem, refFlag(c), keepFlag(c))
		case c.isMeantForUUIDs() && len(keys) > 0:
			s.warn(emptyColumn, c.String(), "is empty and has no foreign key, so it stays a "+c.Type, refFlag(c))
		}
	}
}

// followForeignKeys makes each column migrate that refers to one that does.
func (s *survey) followForeignKeys(context.Context) error {
	for _, c := range s.columns(func(c *column) bool { return !c.isSource() }) {
		sources := c.sources()
		moving := model.Filter(sources, func(source *column) bool { return source.migrates })
		c.migrates = len(moving) > 0
		switch {
		case c.migrates && (len(moving) < len(sources) || c.hasOutsideParent):
			s.block(mixedParents, c.String(), "has foreign keys to "+moving[0].String()+", which migrates, "+
				"and to a key that stays")
		case c.migrates && s.choices.keeps(c):
			s.block(keptReference, c.String(), "is to be kept, but has a foreign key to "+moving[0].String())
		case !c.migrates && s.choices.forces(c):
			s.block(forcedReference, c.String(), "is to migrate, but has a foreign key to a key that stays")
		}
	}
	return nil
}
