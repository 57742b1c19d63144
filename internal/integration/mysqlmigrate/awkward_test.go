package mysqlmigrate_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

func TestAwkwardNames(t *testing.T) {
	t.Parallel()
	name := "Shop's `é`-%s?" + strings.ToLower(rand.Text()[:6])
	admin := connect(t, testdb.MySQL(t))
	admin.exec("CREATE DATABASE " + quote(name))
	t.Cleanup(func() { admin.exec("DROP DATABASE " + quote(name)) })
	// The columns are also named as the triggers' own words are.
	parent, child := quote("it's a `table`; %d? \\"), quote("a.b"+strings.Repeat("ü", 40))
	setup := sqlText(fmt.Sprintf("CREATE TABLE %s (`the \"key\"?` {key} PRIMARY KEY, `value` int, `name` int, body int);"+
		"CREATE TABLE %s (id {key} PRIMARY KEY, `select` {key}, n int, k1 int, `o` int, kept int, "+
		"CONSTRAINT `odd``key` FOREIGN KEY (`select`) REFERENCES %[1]s (`the \"key\"?`) ON DELETE CASCADE);"+
		"INSERT INTO %[1]s VALUES ({key of 'a'}, 1, 2, 3), ({key of 'b'}, 4, 5, 6);"+
		"INSERT INTO %[2]s VALUES ({key of 'c'}, {key of 'a'}, 1, 2, 3, 4), ({key of 'd'}, {key of 'b'}, 5, 6, 7, 8)",
		parent, child))
	db := openDatabase(t, with(t, testdb.MySQL(t), func(c *mysql.Config) { c.DBName = name }), setup)
	export := db.export(migrate.Options{})
	db.doWith(migrate.Options{Tables: names(parent, child)}, start)
	db.oldApp().exec("UPDATE " + parent + " SET body = body + 10")
	db.newApp().exec("DELETE FROM " + parent + " WHERE body = 16")
	db.do(cutover, finalize)
	db.want("SELECT body, kept FROM "+parent+" JOIN "+child+" ON `select` = `the \"key\"?`", "13 4")
	sameLines(t, "the exported schema", newDatabase(t, setup, export).schema(), db.schema())
	db.do(retire(migrate.RetireOptions{Forget: true, Rewrite: true}))
}

func TestNoOtherValueChanges(t *testing.T) {
	t.Parallel()
	const columns = "f, d, big, exact, bits, choice, several, day, moment, span, year, " +
		"words, latin, bytes, j, place, hidden"
	const values = `0.1234567, 1e-300, 18446744073709551615, 1.000000000000000000000000000001, b'101', 'no such', 'a,c',
		'0000-00-00', '2025-02-30 01:02:03.000004', '-838:59:59', 0, '🙂 ', 'ß', X'00ff00', '{"b": 1.0, "a": [1e2]}',
		POINT(1, 2), 7`
	const lax = "SET sql_mode = 'ALLOW_INVALID_DATES'"
	db := newDatabase(t, lax, sqlText(`CREATE TABLE things (id {key} PRIMARY KEY, n int, f float, d double,
			big bigint unsigned, exact decimal(40, 30), bits bit(9), choice enum('a', 'b'), several set('a', 'b', 'c'),
			day date DEFAULT '0000-00-00', moment datetime(6), span time, year year, words varchar(9) DEFAULT '🙂',
			latin text CHARACTER SET latin1, bytes blob, j json, place point, hidden int INVISIBLE,
			twice double AS (f * 2) STORED, FULLTEXT (latin));
		INSERT INTO things (id, n, `+columns+`) VALUES ({key of 'a'}, 0, `+values+`)`))
	const read = `SELECT DISTINCT CAST(f AS double), d, big, exact, bits + 0, choice + 0, several, day, moment, span, year,
		HEX(words), HEX(latin), HEX(bytes), j, HEX(place), hidden, twice FROM things`
	want := db.text(read)
	db.do(start)
	old, app := db.oldApp(), db.newApp()
	old.exec(sqlText(lax + "; INSERT INTO things (id, n, " + columns + ") VALUES ({key of 'b'}, 0, " + values + ")"))
	app.exec(lax + "; INSERT INTO things (id, n, " + columns + ") VALUES (5, 0, " + values + ")")
	for _, c := range []*client{old, app} {
		c.exec("SET sql_mode = DEFAULT; UPDATE things SET n = n + 1; " + lax)
	}
	app.want(read, want)
	old.want(read, want)

	// Each of these changes is too small for the column's usual comparison or its text.
	for _, change := range []string{"words = '🙂'", "f = 0.1234568", "latin = 's'"} {
		old.exec("UPDATE things SET " + change)
		app.want(read, old.text(read))
	}
	want = old.text(read)
	db.do(cutover, finalize)
	db.want(read, want)
	db.exec("INSERT INTO things (id) VALUES (6)")
	db.want("SELECT words FROM things WHERE id = 6", "🙂")
	db.doWith(migrate.Options{Progress: func(migrate.Progress) {}}, retire(migrate.RetireOptions{}))
	db.want(read+" WHERE id <> 6", want)
}

func TestATimestampInTheHourThatComesTwice(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText("CREATE TABLE things (id {key} PRIMARY KEY, n int, at timestamp NULL)"))
	// In this zone the clocks go back an hour at the Unix time 1750000000.
	db.exec(`INSERT INTO mysql.time_zone (use_leap_seconds) VALUES ('N'); SET @zone = LAST_INSERT_ID();
		INSERT INTO mysql.time_zone_name VALUES (DATABASE(), @zone);
		INSERT INTO mysql.time_zone_transition_type VALUES (@zone, 0, 3600, 1, 'S'), (@zone, 1, 0, 0, 'W');
		INSERT INTO mysql.time_zone_transition VALUES (@zone, 1740000000, 0), (@zone, 1750000000, 1)`)
	t.Cleanup(func() {
		for _, table := range []string{"time_zone", "time_zone_name", "time_zone_transition", "time_zone_transition_type"} {
			db.exec("DELETE FROM mysql." + table + " WHERE time_zone_id = @zone")
		}
	})
	db.exec(sqlText(`SET time_zone = '+00:00';
		INSERT INTO things VALUES ({key of 'a'}, 0, FROM_UNIXTIME(1749999000)),
			({key of 'b'}, 0, FROM_UNIXTIME(1750002600))`))
	db.do(start)
	old, app := db.oldApp(), db.newApp()
	for i, c := range []*client{old, app} {
		c.exec("SET time_zone = '" + db.name + "'; UPDATE things SET n = n + 1")
		key := []string{sqlText("{key of 'c'}"), "5"}[i]
		c.exec("SET timestamp = 1750002600; INSERT INTO things (id, n, at) VALUES (" + key + ", 0, NOW())")
		c.exec("SET timestamp = DEFAULT")
	}
	// A write that fails in the mirror must leave the session in its own zone.
	old.exec("SET innodb_lock_wait_timeout = 1")
	app.exec("BEGIN; SELECT * FROM things FOR UPDATE")
	old.refused("UPDATE things SET n = 9", "Lock wait timeout")
	app.exec("ROLLBACK")
	old.want("SELECT @@time_zone", db.name)
	db.do(verify)
	app.want("SELECT UNIX_TIMESTAMP(at) FROM things WHERE n = 2 ORDER BY 1", "1749999000, 1750002600")
}

// Once the originals are gone, nothing may keep a twin from moving.
func TestTablesThatAreHardToStandInFor(t *testing.T) {
	t.Parallel()
	var wide strings.Builder
	for i := range 45 {
		fmt.Fprintf(&wide, ", v%[1]d varchar(50) AS (JSON_UNQUOTE(JSON_EXTRACT(j, '$.k%[1]d')))", i)
	}
	long := strings.Repeat("long", 16)
	db := newDatabase(t, sqlText(`CREATE TABLE other (n int PRIMARY KEY, CONSTRAINT orders_chk_1 CHECK (n > 0));
		CREATE TABLE `+long+` (id {key} PRIMARY KEY);
		CREATE TABLE orders (id {key} PRIMARY KEY, h int INVISIBLE DEFAULT 1, n int DEFAULT (h + 1), j json`+wide.String()+`);
		INSERT INTO orders (id, j) VALUES ({key of 'a'}, '{"k44": "last"}')`))
	db.do(runAll)
	app := db.newApp()
	app.exec("INSERT INTO " + long + " (id) VALUES (1000); INSERT INTO orders (id) VALUES (1000)")
	app.want("SELECT n, v44 FROM orders ORDER BY id", "2 NULL, 2 last")
	app.want("SELECT data_type FROM information_schema.columns "+
		"WHERE table_schema = DATABASE() AND table_name = 'orders' AND column_name = 'id'", "bigint")
}

func TestAForeignKeyToAnIndexThatIsNotUnique(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText("SET @a = 0 /*!80400 , restrict_fk_on_non_standard_key = 0 */;"+justUsers+`
		ALTER TABLE users ADD KEY (name);
		CREATE TABLE notes (n int PRIMARY KEY, name varchar(9), FOREIGN KEY (name) REFERENCES users (name))`))
	db.do(runAll)
	db.refused("INSERT INTO notes VALUES (1, 'nobody')", "foreign key constraint fails")
}

func TestASessionThatSelectsNoRows(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	for _, c := range []*client{db.oldApp(), db.newApp()} {
		c.exec("SET sql_select_limit = 0; UPDATE orders SET name = CONCAT(name, '!'); INSERT INTO events (name) VALUES ('x')")
	}
	db.bothShapesAgree()
}
