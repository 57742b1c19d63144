package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// leaveOut returns the flag that takes a migrating column out of the migration.
func leaveOut(c *column) string {
	for _, a := range append(c.ancestors(), c) {
		if a.Owns && a.fate == migrates {
			return flag("--skip", a.table.Name)
		}
		if a.isSource() {
			c = a
		}
	}
	return flag("--keep", c)
}

// checkTables refuses the tables and columns that the migration cannot change.
func (s *survey) checkTables(ctx context.Context) error {
	for _, planned := range s.Plan.Tables {
		t := s.table(planned.Name)
		first := t.column(planned.Columns[0].Name)
		refuse := func(problem, fix string) { s.block(t.String(), problem, fix, leaveOut(first)) }
		switch {
		case t.Partitioned || t.Partition || t.Inherits:
			refuse(fmt.Sprintf("is a partitioned or inherited table that holds the migrating column %s, which is not supported", first.Name),
				"Leave that key as a UUID; or drop any foreign key, pass --keep for the column, and join through legacy_uuid.")
		case t.Typed:
			refuse("is a typed table, which cannot gain columns", "Run ALTER TABLE ... NOT OF, or leave it out.")
		case !t.Owned:
			refuse("belongs to the role "+t.Owner, "Connect as that role or a member of it, or leave the table out.")
		case !t.Readable:
			refuse("hides rows from its owner, so they would get no ID",
				"Run ALTER TABLE ... NO FORCE ROW LEVEL SECURITY until the migration is over, or connect as a role with BYPASSRLS.")
		case !t.MayCreate:
			refuse("is in a schema where this role may not create indexes", "Grant it CREATE on the schema.")
		}
		for _, rule := range t.Rules {
			s.block("rule "+rule+" on "+t.String(), "could rewrite the statements that fill the new columns", "Replace it with a trigger, or drop it.")
		}
		for _, name := range t.BeforeTriggers {
			if name < model.FirstTrigger || name > model.LastTrigger {
				s.block("trigger "+name+" on "+t.String(), "would fire outside the two triggers that keep the columns in step",
					"Rename it to start with a letter from A to Z.")
			}
		}
		if err := s.checkUnchecked(ctx, t); err != nil {
			return err
		}
	}
	for _, c := range s.migrating() {
		s.checkColumn(c)
	}
	return nil
}

func (s *survey) checkColumn(c *column) {
	switch {
	case c.Generated:
		s.block(c.String(), "is a generated column", "Make it a plain one with ALTER COLUMN ... DROP EXPRESSION.", leaveOut(c))
	case c.Domain || !c.canHoldUUID():
		s.block(c.String(), fmt.Sprintf("has the type %s, whose rules a bigint would lose", c.Type), "Change it to plain uuid or text first.", leaveOut(c))
	case c.Base == "character" && c.Length > 36:
		s.block(c.String(), fmt.Sprintf("has the type %s, which pads each UUID with spaces", c.Type), "Change it to char(36), text or uuid first.", leaveOut(c))
	case c.Legacy && slices.ContainsFunc(c.table.Columns, func(other *column) bool { return other != c && other.Legacy }):
		s.block(c.String(), "is one of two keys in its table, and only one can stay as legacy_uuid", "Rename the one that is not the row's own key.", leaveOut(c))
	case c.HasDefault && !makesUUID.MatchString(c.Default) && (!c.Owns || anyUUID.MatchString(c.Default) || strings.Contains(c.Default, "current_setting")):
		s.block(c.String(), fmt.Sprintf("has the default %s, which has no bigint counterpart", c.Default),
			"Drop the default and have the application supply the value; set a bigint one after finalize.")
	case c.HasDefault && !c.NotNull:
		s.block(c.String(), "is a nullable reference with a random default, which would replace a NULL written in the other shape",
			"Run ALTER TABLE "+c.table.SQL()+" ALTER "+c.ident()+" DROP DEFAULT.")
	}
}

// checkUnchecked finds rows that break a NOT VALID check, because no UPDATE of them can succeed.
func (s *survey) checkUnchecked(ctx context.Context, t *table) error {
	for _, check := range t.Unchecked {
		if !t.Readable {
			break
		}
		n, err := s.count(ctx, t, "NOT ("+check.Expr+")")
		if err != nil {
			return err
		}
		if n > 0 {
			s.block("check "+check.Name+" on "+t.String(), fmt.Sprintf("is NOT VALID and %d rows break it, so they cannot be given IDs", n),
				"Correct those rows, or drop the check until the migration is over.")
		}
	}
	return nil
}

// checkReplication refuses logical replication that would fail. Row filters are found as dependents.
func (s *survey) checkReplication(ctx context.Context) error {
	rows, _ := s.tx.Query(ctx, `SELECT t.schemaname, t.tablename, t.pubname, p.pubupdate, EXISTS (SELECT FROM pg_publication_rel
			WHERE prpubid = p.oid AND prattrs IS NOT NULL AND prrelid = to_regclass(format('%I.%I', t.schemaname, t.tablename)))
		FROM pg_publication_tables t JOIN pg_publication p USING (pubname)
		WHERE has_schema_privilege(t.schemaname, 'USAGE') ORDER BY 3, 1, 2`)
	var name model.Name
	var publication string
	var updates, listed bool
	var warned []string
	_, err := pgx.ForEachRow(rows, []any{&name.Schema, &name.Rel, &publication, &updates, &listed}, func() error {
		switch object := "publication " + publication; {
		case s.Plan.Table(name) == nil:
		case listed:
			s.block(object, fmt.Sprintf("lists columns of %s, and would fail every UPDATE after the cutover", name), "Publish the table without a column list.")
		case updates && !s.table(name).HasIdentity:
			s.block(object, fmt.Sprintf("publishes %s, which has no replica identity and so cannot be updated", name),
				"Run ALTER TABLE "+name.SQL()+" REPLICA IDENTITY FULL.")
		case !slices.Contains(warned, publication):
			warned = append(warned, publication)
			s.warn(object, "publishes migrating tables: its consumers will see new columns, an update of every row, and bigint keys",
				"A PostgreSQL subscriber stops at the first new column; set it up again after finalize.")
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("read the publications: %w", err)
	}
	for _, t := range s.Plan.Tables {
		if s.table(t.Name).Subscribed {
			s.block(t.String(), "is fed by a subscription, which would go on sending UUIDs", "Migrate the publishing database and subscribe again.")
		}
	}
	return nil
}
