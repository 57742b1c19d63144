package mysqlmigrate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// shopRows shows all that the shop holds, with names in place of keys, and so reads alike in both shapes.
const shopRows = `
	SELECT CONCAT_WS(' ', 'user', u.name, m.name, u.country, CAST(u.balance AS double), u.shout,
		u.created_at, u.updated_at) FROM users u LEFT JOIN users m ON m.id = u.manager_id
	UNION ALL SELECT CONCAT_WS(' ', 'order', o.name, u.name, o.details, o.created_at)
		FROM orders o JOIN users u ON u.id = o.user_id
	UNION ALL SELECT CONCAT_WS(' ', 'watcher', u.name, o.name, n)
		FROM watchers w JOIN users u ON u.id = w.user_id JOIN orders o ON o.id = w.order_id
	UNION ALL SELECT CONCAT_WS(' ', 'event', n, e.name, u.name, o.name)
		FROM events e LEFT JOIN users u ON u.id = subject LEFT JOIN orders o ON o.id = subject`

// withoutLegacy returns a migrated schema as that of a database born with bigint keys would read.
func withoutLegacy(schema []string) []string {
	return slices.DeleteFunc(schema, func(line string) bool { return strings.Contains(line, "legacy_uuid") })
}

func TestEveryTypeOfKeyGoesTheWholeWay(t *testing.T) {
	t.Parallel()
	tables, _, _ := strings.Cut(file(t, "shop.sql"), "INSERT INTO")
	born := newDatabase(t, strings.ReplaceAll(tables, "{key}", "bigint"))
	types := []keyType{char36, varchar191, capitals, standard, swapped}
	if born.isMariaDB {
		types = append(types, native)
	}
	want := born.schema()
	for _, k := range types {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, k.fill(file(t, "shop.sql")))
			before := db.lines(shopRows)
			db.doWith(migrate.Options{ByteOrder: k.byteOrder}, start)
			old, app := db.oldApp(), db.newApp()
			sameLines(t, "the twins", app.lines(shopRows), before)
			app.want("SELECT name FROM users ORDER BY id", "bob, cy, ada")

			old.exec(k.fill(`INSERT INTO users (id, manager_id, name) VALUES ({key of 'di'}, {key of 'cy'}, 'di');
				INSERT INTO events (subject, name) VALUES ({key of 'di'}, 'joined');
				UPDATE users SET id = {key of 'di2'} WHERE name = 'di';
				UPDATE countries SET code = 'NZ' WHERE code = 'nz';
				DELETE FROM users WHERE name = 'bob'`))
			app.exec(`INSERT INTO users (id, name) VALUES (7, 'ed');
				INSERT INTO orders (id, user_id, name) VALUES (8, 7, 'pie');
				INSERT INTO watchers SELECT id, 8, 5 FROM users;
				INSERT INTO events (subject, name) VALUES (8, 'baked');
				UPDATE watchers SET n = n + 1;
				UPDATE orders SET id = 9 WHERE id = 8;
				UPDATE users SET manager_id = 7, balance = 2.5 WHERE name = 'ada';
				DELETE FROM watchers WHERE user_id = 7`)
			after := old.lines(shopRows)
			if len(after) != 15 {
				t.Errorf("the old application sees %d rows:\n%s", len(after), strings.Join(after, "\n"))
			}
			sameLines(t, "the twins after the writes", app.lines(shopRows), after)

			db.do(verify, cutover, finalize)
			sameLines(t, "the views", app.lines(shopRows), after)
			sameLines(t, "the tables", db.lines(shopRows), after)
			sameLines(t, "the schema", withoutLegacy(db.schema()), want)
			legacy := keyOf("ada").String()
			if k.name == capitals.name {
				legacy = strings.ToUpper(legacy)
			}
			db.want("SELECT legacy_uuid FROM users WHERE name = 'ada'", legacy)
		})
	}
}
