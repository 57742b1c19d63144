package mysqlmigrate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestRetireUnderAnApplicationThatIsStillOnTheViews(t *testing.T) {
	t.Parallel()
	tables, _, _ := strings.Cut(file(t, "shop.sql"), "INSERT INTO")
	db, born := newShop(t), newDatabase(t, strings.ReplaceAll(tables, "{key}", "bigint"))
	db.do(start, cutover)
	err := db.failure(migrate.Options{}, retire(migrate.RetireOptions{}), "cut_over")
	if !errors.Is(err, migrate.ErrWrongPhase) {
		t.Error(err)
	}
	db.do(finalize)
	app := db.newApp()
	rows, kept := app.lines(shopRows), db.lines(pairs)
	db.do(retire(migrate.RetireOptions{}), retire(migrate.RetireOptions{Rewrite: true}))
	sameLines(t, "the schema", db.schema(), born.schema())
	sameLines(t, "the rows", app.lines(shopRows), rows)
	sameLines(t, "the pairs", db.lines(pairs), kept)
	if next := db.status().Next; !strings.Contains(next, "complete and retired") {
		t.Error(next)
	}
}

func TestRetireKeepsWhatIsStillNeeded(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(runAll)
	db.exec(sqlText(`INSERT INTO users (id, name, legacy_uuid) VALUES (5, 'imported', {key of 'di'});
		CREATE VIEW links AS SELECT legacy_uuid FROM orders`))
	err := db.failure(migrate.Options{}, retire(migrate.RetireOptions{Forget: true}), keyOf("di").String())
	if faults(err) != "legacy_named legacy_not_in_map" {
		t.Error(err)
	}
	db.want("SELECT COUNT(legacy_uuid) FROM users UNION ALL SELECT COUNT(*) FROM snowkey_map_by_id", "4, 5")
	db.doWith(migrate.Options{Force: true}, retire(migrate.RetireOptions{}))
	db.refused("SELECT legacy_uuid FROM users", "Unknown column")
}

func TestForget(t *testing.T) {
	t.Parallel()
	db := newShop(t, "INSERT INTO orders (id, user_id, name) VALUES ({key of 'cy'}, {key of 'cy'}, 'same key')")
	db.do(runAll)
	const left = "SELECT COUNT(*) FROM snowkey_map_by_id UNION ALL SELECT COUNT(*) FROM snowkey_map_by_uuid"
	const version = "SELECT value FROM snowkey_migration WHERE name = 'map'"
	forget, before := retire(migrate.RetireOptions{Forget: true}), db.text(version)
	db.fails(migrate.Options{Tables: names("nobody")}, forget, "no such table")
	db.doWith(migrate.Options{Tables: names("orders")}, forget)
	db.want(left, "3, 3")
	db.want("SELECT COUNT(*) FROM users JOIN snowkey_map_by_id USING (id)", "3")
	if db.text(version) == before {
		t.Error("a bridge would keep the pairs that it has cached")
	}
	db.do(forget)
	db.want(left, "0, 0")
}
