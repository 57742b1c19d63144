package survey

import (
	"context"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
)

var (
	strictDomain = kind{
		"strict_domain",
		"Move that rule from the domain to its columns, as NOT NULL or a check, or drop it; then plan again.",
	}
	domainChecks = kind{"domain_checks", "Add a check on the bigint column after finalize, if it needs one."}
)

// checkDomains looks at the rules of the migrating columns' domains.
func (s *survey) checkDomains(ctx context.Context) error {
	for _, c := range s.columns(func(c *column) bool { return c.migrates() && c.Domain && c.planned.Kind != 0 }) {
		// The sync trigger has this path when it fills the column.
		err := catalog.Undoing(ctx, s.tx, "SET LOCAL search_path = pg_catalog", func() error {
			return s.checkDomain(ctx, c)
		})
		if err != nil {
			return fmt.Errorf("try the domain of %s: %w", c, err)
		}
	}
	return nil
}

// checkDomain refuses a domain that would stop the new application's writes. Those leave the UUID
// column NULL until the sync trigger fills it, perhaps with a random UUID.
func (s *survey) checkDomain(ctx context.Context, c *column) error {
	random := "gen_random_uuid()::text"
	if c.isArray() {
		random = "ARRAY[gen_random_uuid()]::text[]"
	}
	for _, probe := range []struct{ what, sql string }{
		{"NULL", fmt.Sprintf("SELECT NULL::%s", c.Type)},
		{"a random UUID", fmt.Sprintf("SELECT %s::%s FROM generate_series(1, 100)", random, c.Type)},
	} {
		objection, err := s.try(ctx, probe.sql)
		if err != nil {
			return err
		}
		if objection != "" {
			problem := fmt.Sprintf("has the type %s, which must take %s until finalize: %s", c.Type, probe.what, objection)
			s.block(strictDomain, c.String(), problem, leaveOut(c))
			return nil
		}
	}
	if c.DomainChecks {
		s.warn(domainChecks, c.String(), "loses the checks of its type "+c.Type+" at finalize")
	}
	return nil
}
