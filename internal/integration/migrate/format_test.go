package migrate_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate"
)

// stampNotNulls makes a dump from PostgreSQL 15 look as if it came from the server at hand. From 18 on, each
// NOT NULL is a constraint, which would have had a stamp.
const stampNotNulls = `UPDATE snowkey.migration SET plan = jsonb_set(plan, '{stamps}', (plan -> 'stamps') || (
		SELECT coalesce(jsonb_object_agg(type || ' ' || identity, left(md5(pg_get_constraintdef(oid)), 16)), '{}')
		FROM pg_constraint, pg_identify_object(tableoid, oid, 0)
		WHERE contype = 'n' AND connamespace = 'public'::regnamespace))
	WHERE plan -> 'stamps' IS NOT NULL`

// The dumps are of databases in mid-migration, as each format stored it. They must never be remade:
// every later release has to carry on from them, in both directions.
func TestStoredMigrationsCarryOn(t *testing.T) {
	t.Parallel()
	for dump, source := range map[string]string{
		"format1_starting.sql":     "shop.sql",
		"format1_cut_over.sql":     "shop.sql",
		"format2_cutting_over.sql": "shop.sql",
		"format2_rolling_back.sql": "shop.sql",
		"format3_cut_over.sql":     "events.sql",
	} {
		t.Run(dump, func(t *testing.T) {
			t.Parallel()
			original := newDatabase(t, file(t, source))
			if strings.HasPrefix(dump, "format2") {
				// A view's stamp holds object numbers, which no dump keeps.
				original.exec("DROP VIEW order_counts")
			}
			was := original.content().lines()
			restore := func() *database {
				db := newDatabase(t)
				db.app("public").exec(strings.ReplaceAll(file(t, dump), "dump_owner", db.text("SELECT current_user")))
				db.exec(stampNotNulls)
				return db
			}
			const ids = "SELECT uuid || ' ' || id FROM snowkey.map"
			db := restore()
			given := db.texts(ids)
			db.do(rollback)
			sameLines(t, "the content after rollback", db.content().lines(), was)
			schema := db.schema()

			db = restore()
			if strings.Contains(dump, "rolling_back") {
				db.do(rollback)
			}
			db.do(run)
			sameLines(t, "the content after finalize", db.asUUIDs(schema).lines(), was)
			sameLines(t, "the IDs", db.texts(ids), given)
		})
	}
}

func TestStoredForgettingIsKept(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	dump := file(t, "format4_forgotten.sql")
	db.app("public").exec(strings.ReplaceAll(dump, "dump_owner", db.text("SELECT current_user")))
	db.doWith(migrate.Options{Tables: names("c")}, run)
	db.want("SELECT count(*) FROM (SELECT id FROM a UNION SELECT id FROM b UNION SELECT id FROM c) ids", "30")
	var reports []migrate.Progress
	db.doWith(heard(&reports), rewrite)
	contains(t, fmt.Sprint(reports), "rewrite public.a", "rewrite public.b", "rewrite public.c")
}

func TestStoredInstallationIsKept(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "install1.sql"), notesWithIDs, addManyNotes, peopleByUUID)
	db.refusesInstall(core.Layout{}, mixingIsUnsafe)
	if _, err := db.openLease(); !errors.Is(err, lease.ErrMismatch) {
		t.Errorf("a lease in another layout got %v, want ErrMismatch", err)
	}
	db.exec(installSQL(t, twitterLayout(t)))
	db.doWith(migrate.Options{Layout: twitterLayout(t)}, run)
	db.exec(addManyNotes)
	db.want("SELECT count(*) FROM (SELECT id FROM notes UNION SELECT id FROM people) ids", "10001")
}
