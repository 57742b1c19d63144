package postgres

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// mostObjectsNamed is how many of a schema's objects a warning names.
const mostObjectsNamed = 10

// readViewSchemas returns the view schemas that exist, with what is in them.
func (s *session) readViewSchemas(ctx context.Context) (schemas []*catalog.SchemaContents, err error) {
	names := slices.AppendSeq(slices.Clone(s.Plan.OwnSchemas), maps.Keys(script.ViewSchemas(s.Plan)))
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) error {
		schemas, err = catalog.Contents(ctx, tx, names)
		return err
	})
	return schemas, err
}

// warnOfLeftovers says which view schemas a finalize or a rollback has left.
func (s *session) warnOfLeftovers(ctx context.Context) error {
	if s.Plan == nil {
		return nil
	}
	schemas, err := s.readViewSchemas(ctx)
	if err != nil {
		return fmt.Errorf("the command has finished, but could not look for view schemas that it left: %w", err)
	}
	for _, schema := range schemas {
		warning := describeLeftover(schema, slices.Contains(s.Plan.OwnSchemas, schema.Schema))
		s.opts.Progress(run.Progress{Step: 1, Steps: 1, Title: "look for what is left", Warning: warning})
	}
	return nil
}

// describeLeftover says why a view schema is left, and what to do. Own is set if the migration made it.
func describeLeftover(schema *catalog.SchemaContents, own bool) string {
	name := sqltext.Display(schema.Schema)
	why := "was there before this migration, and is left"
	if own {
		why = "is left behind"
	}
	holds := "nothing of yours"
	if objects := schema.Objects; len(objects) > mostObjectsNamed {
		holds = fmt.Sprintf("%s and %d more", strings.Join(objects[:mostObjectsNamed], ", "), len(objects)-mostObjectsNamed)
	} else if len(objects) > 0 {
		holds = strings.Join(objects, ", ")
	}
	return fmt.Sprintf("the schema %[1]s %[2]s; it holds %[3]s. New tables go there while it is first in a search path. "+
		"Unless you mean to keep it, move out what you need with ALTER ... SET SCHEMA, and run DROP SCHEMA %[1]s CASCADE",
		name, why, holds)
}
