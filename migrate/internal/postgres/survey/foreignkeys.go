package survey

import (
	"context"
	"fmt"
	"slices"
)

var (
	mixedParents    = kind{"mixed_parents", "Migrate both or neither."}
	keptReference   = kind{"kept_reference", "Keep that column too, or drop the foreign key."}
	forcedReference = kind{"forced_reference", "Migrate that column too, or drop the foreign key."}
	tableWithoutKey = kind{"table_without_key", "Leave it out, or name the table that its key refers to as well."}
)

// followForeignKeys gives each referring column the fate of the columns that it refers to.
func (s *survey) followForeignKeys(context.Context) error {
	// No fate is set until all are known, so that the order of the columns does not matter.
	fates := map[*column]fate{}
	for _, c := range s.columns(func(c *column) bool { return len(c.parents) > 0 }) {
		fates[c] = s.follow(c)
	}
	for c, fate := range fates {
		c.fate = fate
	}
	for _, t := range s.choices.named {
		if s.choices.selects(t) && !slices.ContainsFunc(t.columns, (*column).migrates) {
			s.block(tableWithoutKey, t.String(),
				"is named by --tables, but has no UUID key of its own and refers to no migrating one")
		}
	}
	return nil
}

func (s *survey) follow(c *column) fate {
	var moving, staying *column
	for _, ancestor := range c.lineage() {
		if ancestor.migrates() {
			moving = ancestor
		} else if ancestor.isSource() {
			staying = ancestor
		}
	}
	switch {
	case moving != nil && staying != nil:
		problem := fmt.Sprintf("is tied by foreign keys to %s, which migrates, and to %s, which stays", moving, staying)
		// What stays is what the user chose to leave, or what cannot migrate, so keeping comes first.
		remedies := []remedy{keepFlag(moving)}
		if staying.canHoldUUID() {
			remedies = append(remedies, refFlag(staying))
		}
		s.block(mixedParents, c.String(), problem, remedies...)
	case moving != nil && s.choices.keeps(c):
		problem := fmt.Sprintf("cannot be kept: it has a foreign key to %s, which migrates", moving)
		s.block(keptReference, c.String(), problem, keepFlag(moving))
	case moving != nil:
		return migrates
	case staying != nil && s.choices.forces(c):
		var remedies []remedy
		if staying.canHoldUUID() {
			remedies = append(remedies, refFlag(staying))
		}
		problem := fmt.Sprintf("cannot migrate: it has a foreign key to %s, which stays", staying)
		s.block(forcedReference, c.String(), problem, remedies...)
	}
	return stays
}
