package mysqlmigrate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

// madeAt is the time in an ID of the default layout.
const madeAt = "CAST('2024-01-01' + INTERVAL (id >> 22) * 1000 MICROSECOND AS datetime(3))"

func TestWhereAnOldRowsTimeComesFrom(t *testing.T) {
	t.Parallel()
	const want = "2025-06-01 12:00:00.000"
	tables := map[string]string{
		"a": "created_at datetime DEFAULT '2025-06-01 12:00'",
		"b": "createdAt timestamp DEFAULT '2025-06-01 14:00'",
		"c": "created int DEFAULT 1748779200",
		"d": "create_time bigint DEFAULT 1748779200000",
		"e": "inserted_at bigint unsigned DEFAULT 1748779200000000000",
		"f": "created_at datetime DEFAULT '2020-01-01', born datetime DEFAULT '2025-06-01 12:00'",
		"g": "n int",
		"h": "created_at datetime DEFAULT '0000-00-00'",
	}
	keys := map[string]string{"g": "01972b5c-ee00-7000-8000-000000000000", "h": "f1922000-3edf-11f0-8000-000000000000"}
	db := newDatabase(t, "SET time_zone = '+02:00', sql_mode = ''")
	for name, columns := range tables {
		if keys[name] == "" {
			keys[name] = keyOf(name).String()
		}
		db.exec(fmt.Sprintf("CREATE TABLE %s (id char(36) PRIMARY KEY, %s); INSERT INTO %[1]s (id) VALUES ('%[3]s')",
			name, columns, keys[name]))
	}
	db.doWith(migrate.Options{CreatedAt: names("f.born")}, runAll)
	for name := range tables {
		db.want("SELECT '"+name+"', "+madeAt+", id >> 12 & 1023 FROM "+name, name+" "+want+" 1023")
	}
}

const manyRows = `CREATE TABLE digits (d int PRIMARY KEY);
	INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
	CREATE TABLE things (id char(36) PRIMARY KEY, n int, created_at datetime(6));`

// addThings inserts 100 rows with random keys, whose times are an expression in n.
func addThings(first int, createdAt string) string {
	return fmt.Sprintf(`INSERT INTO things SELECT INSERT(UUID(), 1, 8, LEFT(SHA2(n, 256), 8)), n, %s
		FROM (SELECT %d + a.d * 10 + b.d AS n FROM digits a, digits b) numbers`, createdAt, first)
}

func TestOrderHoldsWhereTheLayoutHasNoRoomForTheTimes(t *testing.T) {
	t.Parallel()
	layout, err := core.ParseLayout("epoch=2024-01-01,tick=10ms,time=41,seq=2,node=10")
	check(t, err)
	opts := migrate.Options{Layout: layout}
	db := newDatabase(t, manyRows,
		addThings(0, "'2019-01-01' + INTERVAL n DAY"),
		addThings(100, "'2025-01-01' + INTERVAL n MICROSECOND"),
		addThings(200, "'2999-01-01' + INTERVAL n DAY"))
	if plan := db.plan(opts); plan.RowsBeforeEpoch != 100 || !strings.HasPrefix(plan.SuggestedLayout, "epoch=2019-01-01") {
		t.Errorf("%d rows predate the epoch; the layout would be %s", plan.RowsBeforeEpoch, plan.SuggestedLayout)
	}
	db.doWith(opts, start)
	sameOrder := "SELECT COUNT(*) FROM things a JOIN things b ON b.n = a.n + 1 AND b.id > a.id"
	db.newApp().want(sameOrder, "299")
	ids := db.newApp().lines("SELECT n, id FROM things")

	// A second attempt steps over the IDs that are taken. The triggers, too, use up many ticks in one statement.
	db.do(rollback)
	db.exec(addThings(1000, "'2025-01-01' + INTERVAL n MICROSECOND"))
	db.do(start)
	db.oldApp().exec(addThings(2000, "NULL"))
	db.do(cutover, finalize)
	db.want(sameOrder+" WHERE a.n < 2000", "398")
	sameLines(t, "the first attempt's IDs", db.lines("SELECT n, id FROM things WHERE n < 1000"), ids)
	for _, line := range db.lines("SELECT n >= 2000, id FROM things") {
		var isNew int
		var id int64
		_, err := fmt.Sscan(line, &isNew, &id)
		check(t, err)
		if parts := layout.Decode(sqltype.ID(id)); parts.Node != 1023-isNew || time.Until(parts.Time) > time.Minute {
			t.Fatalf("%s is %+v", line, parts)
		}
	}
}

func TestRowsBetweenTheSeedingAndTheTriggersKeepTheirTime(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, manyRows)
	db.doWith(db.at("add the triggers of things", func() {
		db.exec(addThings(0, "'2025-01-01' + INTERVAL n DAY"))
	}), runAll)
	db.want("SELECT COUNT(*) FROM things WHERE "+madeAt+" = created_at", "100")
}

func TestAKeyThatGoesBadBeforeTheTriggersStopsTheCopy(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	bad := db.at("add the triggers of users", func() { db.exec("INSERT INTO users VALUES ('abcd', '')") })
	db.fails(bad, start, `users.id has come to hold "abcd"`)
	db.do(rollback)
	db.exec("DELETE FROM users WHERE id = 'abcd'")
	db.do(start)
}

func TestBlankAndLooseReferences(t *testing.T) {
	t.Parallel()
	const zeros = "00000000-0000-0000-0000-000000000000"
	db := newDatabase(t, sqlText(justUsers), swapped.fill(`CREATE TABLE notes (n int PRIMARY KEY,
			a varchar(191) NOT NULL DEFAULT '', b char(36), c binary(16) NOT NULL);
		INSERT INTO notes VALUES (1, '', '`+zeros+`', ''),
			(2, `+sqlText("{key of 'ada'}, {key of 'bob'}")+`, {key of 'ada'})`))
	db.do(start)
	app := db.newApp()
	app.want("SELECT a, b, c FROM notes WHERE n = 1", "0 0 0")
	app.want("SELECT name FROM notes JOIN users ON id = c", "ada")
	app.exec("INSERT INTO notes (n, b, c) VALUES (3, 0, 0), (4, 77, 77)")
	app.exec("INSERT INTO users (id, name) VALUES (77, 'later')")
	db.want("SELECT a = '', b, HEX(c) FROM notes WHERE n = 3", "1 "+zeros+" "+strings.Repeat("0", 32))
	db.want("SELECT name FROM notes JOIN users ON id = b WHERE n = 4", "later")
	db.do(cutover, finalize)
}

func TestAKeyThatACascadeChangesEndsWithItsLastUUID(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers+`CREATE TABLE profiles (user_id {key} PRIMARY KEY,
			at datetime DEFAULT '2025-01-01' ON UPDATE CURRENT_TIMESTAMP,
			FOREIGN KEY (user_id) REFERENCES users (id) ON UPDATE CASCADE);
		INSERT INTO profiles (user_id) VALUES ({key of 'ada'})`))
	db.do(start)
	db.oldApp().exec(sqlText("UPDATE users SET id = {key of 'ada2'} WHERE name = 'ada'"))
	db.do(cutover, finalize)
	db.want("SELECT legacy_uuid, at FROM profiles", keyOf("ada2").String()+" 2025-01-01 00:00:00")
}

func TestANilKeyThatComesAfterThePlan(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	db.oldApp().exec(`SET @nil = '00000000-0000-0000-0000-000000000000';
		INSERT INTO users (id, name) VALUES (@nil, 'system'); INSERT INTO events (subject, name) VALUES (@nil, 'booted')`)
	if got := faults(db.failure(migrate.Options{}, cutover, "")); got != "late_nil_key" {
		t.Error(got)
	}
	db.doWith(migrate.Options{Force: true}, rollback)
	db.do(start)
	db.bothShapesAgree()
}

func TestTheMapFollowsAKeysLetterCase(t *testing.T) {
	t.Parallel()
	const capitalized = "SELECT COUNT(spelling) FROM snowkey_map_by_id"
	for name, finish := range map[string]func(*database){
		"online":   func(db *database) { db.do(start) },
		"exported": func(db *database) { db.exec(db.export(migrate.Options{})) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, sqlText(justUsers+"UPDATE users SET id = UPPER(id)"))
			db.do(start)
			db.oldApp().exec("UPDATE users SET id = LOWER(id) WHERE name = 'ada'")
			db.want(capitalized, "1")
			db.do(rollback)
			db.exec("UPDATE users SET id = LOWER(id)")
			finish(db)
			db.want(capitalized, "0")
		})
	}
}
