package survey

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// The outcomes of a sample.
const (
	outcomeMigrates = "migrates"
	outcomeStays    = "stays"
	outcomeUnclear  = "unclear"
)

func (c *column) isArray() bool {
	return slices.Contains([]string{"uuid[]", "text[]", "character varying[]", "character[]"}, c.Base)
}

func (c *column) isJSON() bool {
	return slices.Contains([]string{"json", "jsonb", "json[]", "jsonb[]"}, c.Base)
}

// findReferences decides, from their values, the columns that no foreign key speaks for.
func (s *survey) findReferences(ctx context.Context) error {
	anyKey := len(s.columns(func(c *column) bool { return c.fate == migrates })) > 0
	var samples []*sample
	var unread []*table
	for _, c := range s.columns(func(c *column) bool {
		return c.fate == undecided && c.isSource() && (c.canHoldUUID() || c.isArray() || c.isJSON())
	}) {
		c.fate = stays
		switch {
		case slices.Contains(s.choices.refs, c):
			c.fate = migrates
		case !anyKey || slices.Contains(s.choices.keep, c) || c.Name == model.LegacyColumn:
		case c.table.Readable:
			sample, err := s.sample(ctx, c)
			if err != nil {
				return fmt.Errorf("sample %s: %w", c, err)
			}
			samples = append(samples, sample)
		case !slices.Contains(unread, c.table):
			unread = append(unread, c.table)
			s.warn(c.table.String(), "cannot be read in full by this role, so it was not searched for references",
				"If it holds keys of the migrating tables, run as its owner, with row security not forced.")
		}
	}
	holders, err := s.lookUp(ctx, samples)
	if err != nil {
		return fmt.Errorf("look sampled values up among the keys: %w", err)
	}
	for _, sample := range samples {
		s.judge(sample, holders)
	}
	return nil
}

func (s *survey) judge(sample *sample, holders map[string][]*column) {
	c := sample.column
	e := sample.tally(holders)
	seen := fmt.Sprintf("%d of %d sampled values are keys of %s", e.Migrating, e.Sampled, strings.Join(e.Tables, ", "))
	switch {
	case c.isJSON():
		if e.Migrating > 0 {
			s.warn(c.String(), "is JSON that holds keys, which stay UUIDs: "+seen,
				"Have the application look them up by legacy_uuid, or rewrite them from snowkey.map.")
		}
		return
	case c.isArray():
		c.empty = e.Sampled == 0
		if e.Migrating > 0 {
			s.block(c.String(), "is an array of migrating keys, which cannot be carried over: "+seen,
				"Move them to a join table first, or keep them as UUIDs and look them up by legacy_uuid.", flag("--keep", c))
		}
		return
	case e.Sampled == 0:
		c.empty = true
		s.judgeEmpty(c)
		return
	case len(sample.uuids) == 0:
		return
	case e.Migrating == 0:
		e.Outcome = outcomeStays
	case e.Migrating*10 >= e.Sampled*9 && e.Staying == 0:
		e.Outcome, c.fate = outcomeMigrates, migrates
	default:
		e.Outcome = outcomeUnclear
		if e.Staying > 0 {
			seen += fmt.Sprintf(", and %d are keys that stay", e.Staying)
		}
		s.block(c.String(), "may or may not be a reference: "+seen, "Say which.", flag("--ref", c), flag("--keep", c))
	}
	s.Evidence = append(s.Evidence, e)
}

func (s *survey) judgeEmpty(c *column) {
	for _, key := range s.columns(func(k *column) bool { return k.Owns && k.fate == migrates }) {
		if pointsAt(c, key) {
			s.block(c.String(), fmt.Sprintf("is empty and has no foreign key, but its name points at %s", key.table.Name),
				"Say whether it is a reference.", flag("--ref", c), flag("--keep", c))
			return
		}
	}
	if c.Base == "uuid" && !makesUUID.MatchString(c.Default) {
		s.warn(c.String(), "is empty and has no foreign key, so it stays a uuid", "If it is meant for keys, name it.", flag("--ref", c))
	}
}

var (
	wordStart       = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	referenceSuffix = regexp.MustCompile(`_?(uuid|guid|id)$|_(fk|ref)$`)
)

func snake(name string) string { return strings.ToLower(wordStart.ReplaceAllString(name, "${1}_$2")) }

// pointsAt reports whether c's name, such as last_order_id, names the key's table. Text columns
// must match more closely, since names like stripe_customer_id are usual for other systems' keys.
func pointsAt(c, key *column) bool {
	name, table := snake(c.Name), snake(key.table.Rel)
	stem := referenceSuffix.ReplaceAllString(name, "")
	if c.Base != "uuid" && stem == name {
		return false
	}
	if stem == "parent" && c.table == key.table {
		return true
	}
	for _, form := range []string{stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"} {
		if form == table || c.Base == "uuid" && (strings.HasSuffix(form, "_"+table) || strings.HasSuffix(table, "_"+form)) {
			return true
		}
	}
	return false
}
