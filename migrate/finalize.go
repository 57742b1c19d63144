package migrate

import (
	"context"
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// Finalize verifies every row, and then drops the views, the triggers and the UUID references. Each
// old key stays as legacy_uuid, and the map stays. It is the one step that cannot be undone.
func (m *Migrator) Finalize(ctx context.Context) error {
	return m.change(ctx, func(s *session) error { return s.finalize(ctx) })
}

func (s *session) finalize(ctx context.Context) error {
	switch s.phase {
	case Finalized:
		return nil
	case CutOver:
		if err := s.verifyFirst(ctx); err != nil {
			return err
		}
	case Finalizing:
	default:
		return s.wrongPhase("finalize")
	}
	if err := s.checkNothingElseGoes(ctx, model.UUID); err != nil {
		return err
	}
	if err := s.setPhase(ctx, Finalizing); err != nil {
		return err
	}
	return s.runSteps(ctx, script.Finalize(s.plan), Finalized)
}

// strangersSQL finds what others have built on the columns $2 of the tables $1, or on the views $3.
const strangersSQL = `WITH views AS (SELECT to_regclass(v)::oid AS oid FROM unnest($3::text[]) v)
SELECT ARRAY(SELECT DISTINCT pg_describe_object(classid, objid, 0) FROM pg_depend
WHERE refclassid = 'pg_class'::regclass AND (deptype = 'n' AND refobjid IN (SELECT oid FROM views)
	OR (refobjid, refobjsubid) IN (SELECT attrelid, attnum FROM unnest($1::text[], $2::text[]) u (t, c)
		JOIN pg_attribute ON attrelid = to_regclass(u.t) AND attname = u.c::name))
AND NOT CASE classid
	WHEN 'pg_class'::regclass THEN (SELECT relname ~ $4 FROM pg_class WHERE oid = objid)
	WHEN 'pg_constraint'::regclass THEN (SELECT conname ~ $4 OR contype = 'n' FROM pg_constraint WHERE oid = objid)
	WHEN 'pg_trigger'::regclass THEN (SELECT tgname ~ $4 OR strpos(pg_get_triggerdef(oid), $5) > 0 FROM pg_trigger WHERE oid = objid)
	WHEN 'pg_rewrite'::regclass THEN EXISTS (SELECT FROM pg_rewrite r JOIN views ON views.oid = ev_class WHERE r.oid = objid)
	WHEN 'pg_attrdef'::regclass THEN (SELECT adnum = refobjsubid FROM pg_attrdef WHERE oid = objid)
	ELSE false END ORDER BY 1)`

// checkNothingElseGoes refuses to drop the views, and the hidden columns if they are of the given
// shape, while something of the user's depends on them. PostgreSQL would drop an index unasked.
func (s *session) checkNothingElseGoes(ctx context.Context, doomed model.Shape) error {
	var tables, columns, views, strangers []string
	for _, t := range s.plan.Tables {
		for _, c := range t.Columns {
			if doomed == model.Bigint {
				tables, columns = append(tables, t.SQL()), append(columns, c.Twin())
			} else if !c.Legacy {
				tables, columns = append(tables, t.SQL()), append(columns, c.Parked())
			}
		}
	}
	for _, view := range s.ourViews() {
		views = append(views, view.SQL())
	}
	if err := s.conn.QueryRow(ctx, strangersSQL, tables, columns, views, model.OursPattern, model.BackfillSetting).Scan(&strangers); err != nil {
		return fmt.Errorf("look for what depends on the migration's columns and views: %w", err)
	}
	if len(strangers) > 0 {
		return fmt.Errorf("%w: these depend on columns or views that would be dropped: %s; drop them or base them on the columns that stay, and run the command again",
			ErrSchemaChanged, strings.Join(strangers, "; "))
	}
	return nil
}
