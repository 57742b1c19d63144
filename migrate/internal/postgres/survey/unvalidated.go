package survey

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

var brokenConstraint = kind{"broken_constraint", "Correct those rows, or drop it until the migration is over."}

// checkUnvalidated finds rows that break a NOT VALID constraint, because no update of them can succeed.
func (s *survey) checkUnvalidated(ctx context.Context) error {
	tables := s.migratingNames()
	for _, t := range s.Plan.Tables {
		tables = append(tables, t.Partitions...)
	}
	constraints, err := catalog.UnvalidatedOn(ctx, s.tx, tables)
	if err != nil {
		return err
	}
	for _, k := range constraints {
		t := s.byName[k.Name]
		if !t.Readable {
			continue
		}
		n, err := s.count(ctx, t, "NOT ("+k.Condition+")")
		if err != nil {
			return err
		}
		if n > 0 {
			s.block(brokenConstraint, describe(model.ObjectKind(k.Kind), k.Name, k.Constraint),
				fmt.Sprintf("is NOT VALID and %d rows break it, so they cannot be given IDs", n))
		}
	}
	return nil
}
