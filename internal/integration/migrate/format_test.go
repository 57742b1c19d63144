package migrate_test

import (
	"strings"
	"testing"
)

// The dumps are of shop.sql in mid-migration, as each format stored it. They must never be remade:
// every later release has to carry on from them, in both directions.
func TestStoredMigrationsCarryOn(t *testing.T) {
	t.Parallel()
	for _, dump := range []string{
		"format1_starting.sql", "format1_cut_over.sql", "format2_cutting_over.sql", "format2_rolling_back.sql",
	} {
		t.Run(dump, func(t *testing.T) {
			t.Parallel()
			original := newDatabase(t, file(t, "shop.sql"))
			if !strings.Contains(file(t, dump), "order_counts") {
				// A view's stamp holds object numbers, which no dump keeps.
				original.exec("DROP VIEW order_counts")
			}
			was := original.content().lines()
			restore := func() *database {
				db := newDatabase(t)
				db.app("public").exec(strings.ReplaceAll(file(t, dump), "dump_owner", db.text("SELECT current_user")))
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
