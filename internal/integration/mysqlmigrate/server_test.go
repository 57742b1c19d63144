package mysqlmigrate_test

import (
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

// One pair of servers serves all that needs a binary log, because a server is slow to start.
func TestWithABinaryLogAndAReplica(t *testing.T) {
	t.Parallel()
	pair := testdb.StartMySQLPair(t)
	db := onServer(t, pair.Primary, sqlText(file(t, "shop.sql")))
	const safe = "SET GLOBAL binlog_format = 'ROW', GLOBAL log_bin_trust_function_creators = ON, " +
		"GLOBAL read_only = OFF"
	for _, unsafe := range []string{"binlog_format=MIXED", "log_bin_trust_function_creators=OFF", "read_only=ON"} {
		db.exec(safe + "; SET GLOBAL " + unsafe)
		if said := db.isBlocked(migrate.Options{}, "server_setting"); !strings.Contains(said, unsafe) {
			t.Error(said)
		}
	}
	db.exec(safe)

	db.do(start)
	old, app := db.oldApp(), db.newApp()
	old.exec(sqlText(`INSERT INTO users (id, name) VALUES ({key of 'di'}, 'di'); DELETE FROM users WHERE name = 'bob'`))
	app.exec("INSERT INTO users (id, name) VALUES (7, 'ed'); INSERT INTO events (subject, name) VALUES (7, 'joined')")
	db.do(rollback, start)
	app = db.newApp()
	app.exec("INSERT INTO orders (id, user_id, name) VALUES (8, 7, 'pie'); DELETE FROM users WHERE name = 'cy'")
	db.do(cutover, finalize)
	app.exec("UPDATE users SET id = 9 WHERE id = 7")

	pair.Lag()
	dsn := with(t, pair.Standby.DSN(), func(c *mysql.Config) { c.DBName = db.name })
	replica := &database{client: connect(t, dsn)}
	sameLines(t, "the replica's schema", replica.schema(), db.schema())
	for _, query := range []string{shopRows, shopIDs, pairs, "SELECT name FROM " + db.name + "_bigint.users"} {
		sameLines(t, query, replica.lines(query), db.lines(query))
	}
}

func TestSettingsThatNeedARestart(t *testing.T) {
	t.Parallel()
	server := testdb.StartMySQL(t, "log-bin=binlog", "server-id=1", "binlog-format=ROW", "binlog-do-db=shop",
		"log-bin-trust-function-creators=1", "loose-innodb-native-foreign-keys=OFF", "loose-innodb-snapshot-isolation=ON")
	connect(t, server.DSN()).exec("CREATE DATABASE shop")
	db := openDatabase(t, server.DSN()+"shop", sqlText(justUsers))
	want := []string{"the binary log's filter"}
	// Each of these exists only in some releases.
	for _, setting := range db.lines("SHOW VARIABLES WHERE variable_name IN " +
		"('innodb_native_foreign_keys', 'innodb_snapshot_isolation')") {
		want = append(want, strings.Replace(setting, " ", "=", 1))
	}
	var got []string
	for _, blocker := range db.plan(migrate.Options{}).Blockers {
		got = append(got, blocker.Object)
	}
	sameLines(t, "the blockers", got, want)
}

func TestACrashWhileOnlyTheTwinsHoldTheRows(t *testing.T) {
	t.Parallel()
	server := testdb.StartMySQL(t)
	db := onServer(t, server, sqlText(file(t, "shop.sql")))
	before := db.lines(shopRows)
	crash := db.at("move the twin of orders", server.Restart)
	db.exec("SET GLOBAL innodb_flush_log_at_trx_commit = 1")
	db.fails(crash, runAll, "move the twin of orders")
	db.client = connect(t, db.adminDSN)
	db.do(finalize)
	sameLines(t, "the rows", db.lines(shopRows), before)
	sameLines(t, "the views", db.newApp().lines(shopRows), before)
}
