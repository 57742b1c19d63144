package mysqlmigrate_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/migrate"
)

func (db *database) export(opts migrate.Options) string {
	db.t.Helper()
	sql, err := db.migrator(opts).Export(context.Background())
	check(db.t, err)
	return sql
}

const (
	shopIDs = "SELECT name, id, legacy_uuid FROM users UNION ALL SELECT name, id, legacy_uuid FROM orders"
	pairs   = `SELECT i.id, HEX(i.uuid), spelling, u.id
		FROM snowkey_map_by_id i LEFT JOIN snowkey_map_by_uuid u USING (uuid)
		WHERE i.id NOT IN (SELECT subject FROM events WHERE name = 'left')
		UNION ALL SELECT COUNT(*), '', '', 0 FROM snowkey_map_by_uuid`
	session = "SELECT @@sql_mode, @@time_zone, @@foreign_key_checks, @@character_set_client, @@collation_connection"
)

func TestAnExportGivesWhatTheOnlineMigrationDoes(t *testing.T) {
	t.Parallel()
	for _, k := range []keyType{capitals, swapped} {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			// A deleted row has left a gap in the counter, a reference names a row that is gone, and two tables share a key.
			shop := k.fill(file(t, "shop.sql") + `INSERT INTO events VALUES (90, {key of 'gone'}, 'left'), (99, NULL, 'deleted');
				DELETE FROM events WHERE n = 99;
				INSERT INTO orders (id, user_id, name, created_at) VALUES ({key of 'cy'}, {key of 'cy'}, 'same', '2025-06-01')`)
			online, offline := newDatabase(t, shop), newDatabase(t, shop)
			opts := migrate.Options{ByteOrder: k.byteOrder, Refs: []string{"events.subject"}}
			file := online.export(opts)
			online.doWith(opts, runAll)
			if after := online.export(migrate.Options{}); after != file {
				t.Error("the export has changed with the migration")
			}

			offline.exec("SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES', time_zone = '+05:00'")
			before := offline.text(session)
			offline.exec(file)
			offline.want(session, before)
			offline.exec("SET sql_mode = DEFAULT, time_zone = DEFAULT")
			// A second run, and one in production, change nothing.
			offline.exec(file)
			online.exec(file)
			sameLines(t, "the schema", offline.schema(), online.schema())
			for _, query := range []string{shopRows, shopIDs, pairs} {
				sameLines(t, query, offline.lines(query), online.lines(query))
			}
			for _, db := range []*database{online, offline} {
				db.want("SELECT HEX(uuid) FROM events JOIN snowkey_map_by_id ON id = subject WHERE name = 'left'",
					fmt.Sprintf("%X", [16]byte(keyOf("gone"))))
				db.exec("INSERT INTO events (name) VALUES ('next')")
				db.want("SELECT n > 99 FROM events WHERE name = 'next'", "1")
			}
			offline.do(retire(migrate.RetireOptions{}))
		})
	}
}

func TestAnExportAfterRetireHasNoLegacyColumn(t *testing.T) {
	t.Parallel()
	production := newShop(t)
	production.do(runAll, retire(migrate.RetireOptions{}))
	tables, _, _ := strings.Cut(sqlText(file(t, "shop.sql")), "INSERT INTO")
	empty := newDatabase(t, tables, production.export(migrate.Options{}))
	sameLines(t, "the schema", empty.schema(), production.schema())
}

func TestAnExportCanBeStoppedAfterAnyChange(t *testing.T) {
	t.Parallel()
	whole, db := newShop(t), newShop(t)
	file := whole.export(migrate.Options{})
	whole.exec(file)
	// Each run gets one statement further than the last had got, in a session of its own.
	statements := strings.SplitAfter(file, "EXECUTE snowkey;\n")
	for i, statement := range statements {
		if strings.Contains(statement, "RENAME TABLE") || strings.Contains(statement, "DROP TABLE IF EXISTS `snowkey_old") ||
			strings.Contains(statement, "INSERT IGNORE INTO `snowkey_map") || strings.Contains(statement, "FOREIGN KEY (") ||
			strings.Contains(statement, "INSERT INTO `snowkey_new_2") {
			connect(t, db.dsn).exec(strings.Join(statements[:i+1], ""))
		}
	}
	db.exec(file)
	sameLines(t, "the schema", db.schema(), whole.schema())
	for _, query := range []string{shopRows, shopIDs, pairs} {
		sameLines(t, query, db.lines(query), whole.lines(query))
	}
}

func TestAnExportRefusesADatabaseThatDiffers(t *testing.T) {
	t.Parallel()
	db := newShop(t, "DELETE FROM events WHERE subject IS NULL")
	file := db.export(migrate.Options{})
	remakeKey := func(action string) string {
		return "ALTER TABLE users DROP FOREIGN KEY has_manager; ALTER TABLE users ADD CONSTRAINT has_manager " +
			"FOREIGN KEY (manager_id) REFERENCES users (id) ON DELETE " + action
	}
	for _, c := range []struct{ change, undo, message string }{
		{"ALTER TABLE users ADD extra int", "ALTER TABLE users DROP extra", "users has other columns"},
		{"CREATE TABLE notes (n int PRIMARY KEY, u char(36), FOREIGN KEY (u) REFERENCES users (id))", "DROP TABLE notes",
			"users has other foreign keys"},
		{"CREATE TRIGGER t BEFORE INSERT ON orders FOR EACH ROW SET @a = 1", "DROP TRIGGER t", "orders has a trigger"},
		{"INSERT INTO events VALUES (50, 'abcd', 'bad')", "DELETE FROM events WHERE n = 50", "events.subject holds values"},
		{"ALTER TABLE events MODIFY subject char(36) NOT NULL", "ALTER TABLE events MODIFY subject char(36)",
			"events has other columns"},
		{remakeKey("CASCADE"), remakeKey("SET NULL"), "users has other foreign keys"},
		{"ALTER TABLE users RENAME INDEX has_manager TO boss", "ALTER TABLE users RENAME INDEX boss TO has_manager",
			"users has other checks or indexes"},
		{sqlText("SET foreign_key_checks = 0; UPDATE users SET manager_id = {key of 'gone'} WHERE name = 'ada'"),
			"UPDATE users SET manager_id = NULL WHERE name = 'ada'", "users.manager_id refers to rows that do not exist"},
		{"INSERT INTO users (id, name) VALUES ('" + uuid.Nil.String() + "', 'system')",
			"DELETE FROM users WHERE name = 'system'",
			"users has a key that is all zeros"},
		{"RENAME TABLE events TO happenings", "RENAME TABLE happenings TO events", "missing or are bigints already"},
	} {
		db.exec(c.change)
		before := db.schema()
		connect(t, db.dsn).refused(file, c.message)
		sameLines(t, "the schema after "+c.change, db.schema(), before)
		db.exec(c.undo)
	}
	newDatabase(t).refused(file, "lacks the tables")

	db.do(start)
	connect(t, db.dsn).refused(file, "an online migration is under way")
	db.newApp().refused(file, "an online migration is under way")
	ids := db.newApp().lines(shopIDs)
	db.do(rollback)
	db.exec(file)
	sameLines(t, "the IDs of the attempt that was rolled back", db.lines(shopIDs), ids)
}
