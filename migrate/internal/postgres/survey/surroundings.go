package survey

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// checkNames makes sure that everything the migration will create can be created.
func (s *survey) checkNames(ctx context.Context) error {
	var relations []model.Name
	var mayCreate, mayUseOurs bool
	err := s.tx.QueryRow(ctx, `SELECT has_database_privilege(current_database(), 'CREATE'),
		NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'snowkey' AND NOT (has_schema_privilege(oid, 'CREATE') AND has_schema_privilege(oid, 'USAGE'))),
		(SELECT json_agg(json_build_object('schema', nspname, 'rel', relname)) FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace),
		(SELECT json_object_agg(nspname, (SELECT json_agg(json_build_object('privilege', privilege_type,
				'role', CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END))
			FROM aclexplode(coalesce(nspacl, acldefault('n', nspowner))) WHERE privilege_type = 'USAGE'))
		FROM pg_namespace WHERE nspname !~ '^pg_')`).Scan(&mayCreate, &mayUseOurs, &relations, &s.Plan.SchemaUsers)
	if err != nil {
		return fmt.Errorf("read the schemas: %w", err)
	}
	if !mayCreate {
		s.block("the database", "does not let this role create schemas, which the map and the views need", "Run GRANT CREATE ON DATABASE for the role.")
	}
	if !mayUseOurs {
		s.block("schema snowkey", "belongs to another role, probably the one that leases nodes", "Run GRANT USAGE, CREATE ON SCHEMA snowkey for this role.")
	}
	taken := map[model.Name]bool{}
	for _, name := range relations {
		taken[name] = !slices.Contains(s.ours, name)
	}
	var shown []model.Name
	for _, t := range s.Plan.Tables {
		shown = append(shown, t.Name)
		if t.Key() != nil {
			s.nameLegacyKey(t, taken)
		}
	}
	for _, v := range s.Plan.Views {
		shown = append(shown, v.On)
	}
	for _, name := range shown {
		if len(name.In(model.Bigint).Schema) > sqltext.MaxName {
			s.block(name.String(), "is in a schema whose name leaves no room for the suffix _bigint", "Rename the schema to at most 56 bytes.")
		}
		for _, view := range []model.Name{name.In(model.UUID), name.In(model.Bigint)} {
			if taken[view] {
				s.block(view.String(), "exists, and the migration needs its name for a view", "Rename or drop it.")
			}
		}
	}
	return nil
}

// nameLegacyKey names the constraint as PostgreSQL would, since that is the name that ORMs expect.
func (s *survey) nameLegacyKey(t *model.Table, taken map[model.Name]bool) {
	if slices.Contains(t.AllColumns, model.LegacyColumn) {
		s.block(t.Dot(model.LegacyColumn), "exists, and the migration needs its name for the old key", "Rename it.")
	}
	t.LegacyKey = sqltext.Suffixed(t.Rel, "_legacy_uuid_key")
	for n := 1; taken[t.Sibling(t.LegacyKey)]; n++ {
		t.LegacyKey = sqltext.Suffixed(t.Rel, "_legacy_uuid_key"+strconv.Itoa(n))
	}
	taken[t.Sibling(t.LegacyKey)] = true
}

// checkLayout refuses a layout under which migrated IDs could equal leased ones.
func (s *survey) checkLayout(ctx context.Context) error {
	const namespaces = "snowkey.lease_namespaces"
	state, err := s.texts(ctx, `SELECT (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT'))::text
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname || '.' || relname = $1`, namespaces)
	if err != nil || len(state) == 0 {
		return err
	}
	if state[0] != "true" {
		s.block(namespaces, "cannot be read by this role, so the layout cannot be checked against the generators'", "Grant the role SELECT on it.")
		return nil
	}
	layouts, err := s.texts(ctx, "SELECT DISTINCT layout FROM "+namespaces+" ORDER BY 1")
	if err != nil || len(layouts) == 0 || slices.Contains(layouts, s.Plan.Bits.Layout) {
		return err
	}
	flags := make([]string, len(layouts))
	for i, layout := range layouts {
		flags[i] = "--layout " + layout
	}
	fix := "Use the application's layout."
	if s.later {
		fix, flags = `Give the application this layout; or run "snowkey migrate rollback --purge" and start again with the application's.`, nil
	}
	s.block("layout "+s.Plan.Bits.Layout, "is used by no lease namespace in this database, so its IDs could equal leased ones: they use "+strings.Join(layouts, " and "),
		fix, flags...)
	return nil
}
