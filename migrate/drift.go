package migrate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
	"github.com/snowkey-go/snowkey/migrate/internal/survey"
)

// catchUpWithSchema fits the plan, in memory, to what the user has dropped or regranted meanwhile,
// and to the SQL that they now supply.
func (s *session) catchUpWithSchema(ctx context.Context) error {
	return s.inCatalog(ctx, false, func(tx pgx.Tx) error {
		var dropped []model.Name
		for _, t := range s.plan.Tables {
			var shadows []string
			for _, c := range t.Columns {
				shadows = append(shadows, c.Shadow(s.shape()))
			}
			var there bool
			var renamed *string
			// A table that lacks all of its second columns was dropped and made again.
			err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_attribute WHERE attrelid = t AND (attname = ANY ($2::name[]) OR NOT $3)),
				(SELECT min(tgrelid::regclass::text) FROM pg_trigger WHERE tgfoid = to_regprocedure($4) AND tgrelid IS DISTINCT FROM t)
				FROM to_regclass($1) t`, t.SQL(), shadows, s.hasPairs(t), script.SyncName(t, false)).Scan(&there, &renamed)
			switch {
			case err != nil:
				return fmt.Errorf("look for %s: %w", t.Name, err)
			case renamed != nil:
				return fmt.Errorf("%w: %s is now %s; give it its old name until the migration is over", ErrSchemaChanged, t.Name, *renamed)
			case !there:
				dropped = append(dropped, t.Name)
			}
		}
		now, err := survey.Snap(ctx, tx, s.plan, s.ourViews())
		if err != nil {
			return err
		}
		choices := &s.plan.Choices
		choices.CutoverSQL, choices.RollbackSQL = cmp.Or(s.opts.CutoverSQL, choices.CutoverSQL), cmp.Or(s.opts.RollbackSQL, choices.RollbackSQL)
		now.Prune(s.plan, dropped)
		now.Refresh(s.plan, s.refreshDue())
		return nil
	})
}

func (st *state) refreshDue() bool { return st.phase == CuttingOver || st.phase == RollingBack }

// checkLatecomers refuses to take a shape away while something new relies on it.
func (s *session) checkLatecomers(ctx context.Context, doomed model.Shape) error {
	return s.inCatalog(ctx, false, func(tx pgx.Tx) error {
		found, err := survey.Latecomers(ctx, tx, s.plan, doomed, s.phase == Started && doomed == model.UUID, s.opts.choices())
		if err == nil && len(found) > 0 {
			return fmt.Errorf("%w:%s", ErrSchemaChanged, list(findings(found)))
		}
		return err
	})
}

// strangersSQL finds what others have built on the columns $2 of the tables $1, on the views $3 or the indexes $7.
// The rest of the parameters recognise what the migration itself made or will replace.
const strangersSQL = `WITH views AS (SELECT to_regclass(v)::oid AS oid FROM unnest($3::text[]) v)
SELECT ARRAY(SELECT DISTINCT pg_describe_object(classid, objid, 0) FROM pg_depend
WHERE refclassid = 'pg_class'::regclass AND (deptype = 'n' AND refobjid IN (SELECT oid FROM views)
	OR deptype = 'n' AND refobjid IN (SELECT to_regclass(x) FROM unnest($7::text[]) x)
	OR (refobjid, refobjsubid) IN (SELECT attrelid, attnum FROM unnest($1::text[], $2::text[]) u (t, c)
		JOIN pg_attribute ON attrelid = to_regclass(u.t) AND attname = u.c::name))
AND NOT CASE classid
	WHEN 'pg_class'::regclass THEN (SELECT relname ~ $4 OR relname = ANY ($6::name[]) FROM pg_class WHERE oid = objid)
	WHEN 'pg_constraint'::regclass THEN (SELECT conname ~ $4 OR conname = ANY ($6::name[]) OR contype = 'n' FROM pg_constraint WHERE oid = objid)
	WHEN 'pg_trigger'::regclass THEN (SELECT tgname ~ $4 OR strpos(pg_get_triggerdef(oid), $5) > 0 FROM pg_trigger WHERE oid = objid)
	WHEN 'pg_rewrite'::regclass THEN EXISTS (SELECT FROM pg_rewrite r JOIN views ON views.oid = ev_class WHERE r.oid = objid)
	WHEN 'pg_attrdef'::regclass THEN (SELECT adnum = refobjsubid FROM pg_attrdef WHERE oid = objid)
	ELSE false END ORDER BY 1)`

// checkNothingElseGoes refuses to drop the views, and the hidden columns if they are of the given
// shape, while something of the user's depends on them. PostgreSQL would drop an index unasked.
func (s *session) checkNothingElseGoes(ctx context.Context, doomed model.Shape) error {
	var tables, columns, views, strangers []string
	replaced, indexes := []string{}, []string{}
	for _, t := range s.plan.Tables {
		if s.done(script.TableStep(script.StepFinalize, t)) {
			continue
		}
		for _, x := range t.Indexes {
			if x.KeepsName() && doomed == model.UUID {
				replaced, indexes = append(replaced, x.Name), append(indexes, t.Sibling(x.Name).SQL())
			}
		}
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
	if err := s.conn.QueryRow(ctx, strangersSQL, tables, columns, views, model.OursPattern, model.BackfillSetting, replaced, indexes).Scan(&strangers); err != nil {
		return fmt.Errorf("look for what depends on the migration's columns and views: %w", err)
	}
	if len(strangers) > 0 {
		return fmt.Errorf("%w: these depend on columns or views that would be dropped: %s; drop them or base them on the columns that stay, and run the command again",
			ErrSchemaChanged, strings.Join(strangers, "; "))
	}
	return nil
}
