package survey

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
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

// Evidence is what a sample of a column with no foreign key showed.
type Evidence struct {
	Column    string
	Sampled   int
	Migrating int
	Staying   int
	Tables    []string
	Outcome   string
}

// The outcomes of a sample.
const (
	outcomeMigrates = "migrates"
	outcomeStays    = "stays"
	outcomeUnclear  = "unclear"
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
	c.empty = e.Sampled == 0
	seen := fmt.Sprintf("%d of %d sampled values are keys of %s", e.Migrating, e.Sampled, strings.Join(e.Tables, ", "))
	switch {
	case c.isJSON() && e.Migrating > 0:
		s.warn(keysInJSON, c.String(), "is JSON that holds keys, which stay UUIDs: "+seen)
		return
	case c.isJSON() || len(sample.uuids) == 0:
		return
	case e.Migrating == 0:
		e.Outcome = outcomeStays
	case e.Migrating*10 >= e.Sampled*9 && e.Staying == 0:
		e.Outcome = outcomeMigrates
		c.fate = migrates
	default:
		e.Outcome = outcomeUnclear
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
		tableNames[i] = snakeCase(key.table.Rel)
	}
	for _, c := range s.columns(func(c *column) bool { return c.empty && c.hasRoomForUUIDs() }) {
		forms := tableNamesIn(c)
		i := slices.IndexFunc(tableNames, func(table string) bool { return pointsAt(c, forms, table) })
		if slices.Contains(forms, "parent") && i < 0 {
			i = slices.IndexFunc(keys, func(key *column) bool { return key.table == c.table })
		}
		switch {
		case i >= 0:
			problem := "is empty and has no foreign key, but its name points at " + keys[i].table.String()
			s.block(emptyReference, c.String(), problem, refFlag(c), keepFlag(c))
		case c.elementType() == "uuid" && !makesUUID.MatchString(c.Default):
			s.warn(emptyColumn, c.String(), "is empty and has no foreign key, so it stays a "+c.Base, refFlag(c))
		}
	}
}

var (
	wordStart       = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	referenceSuffix = regexp.MustCompile(`_?(uuid|guid|id)s?$|_(fk|ref)s?$`)
)

func snakeCase(name string) string {
	return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2"))
}

// tableNamesIn returns what a table could be called if c were named after it: for last_order_id,
// last_order and its plurals.
func tableNamesIn(c *column) []string {
	name := snakeCase(c.Name)
	stem := referenceSuffix.ReplaceAllString(name, "")
	if c.elementType() != "uuid" && stem == name {
		return nil
	}
	return []string{stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"}
}

// pointsAt reports whether one of the forms of c's name is the table's. A text column must match
// exactly, since names such as stripe_customer_id are usual for other systems' keys.
func pointsAt(c *column, forms []string, table string) bool {
	return slices.ContainsFunc(forms, func(form string) bool {
		endsAlike := strings.HasSuffix(form, "_"+table) || strings.HasSuffix(table, "_"+form)
		return form == table || c.elementType() == "uuid" && endsAlike
	})
}
