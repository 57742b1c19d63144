package store

import (
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

var (
	//go:embed postgres.sql
	postgresSchema string
	//go:embed mysql.sql
	mysqlSchema string
	//go:embed sqlite.sql
	sqliteSchema string
)

// A dialect is what differs between databases.
type dialect struct {
	name      string
	probe     string // succeeds on this database alone
	schema    string
	hasTables string // counts the format table
	inMemory  string // counts databases that are not durable, if there can be any
	session   string // run on each new connection, if not empty
	hexText   string // formats a string literal from its bytes

	// isInstalled, if not empty, counts the function in which `snowkey install` records its layout.
	isInstalled string
	// sessionIsSet, if not empty, is 1 where the session statement would change nothing.
	sessionIsSet string
	// currentDatabase, if not empty, gives a database that a session can leave.
	currentDatabase string
	// database is what currentDatabase gave on the store's first connection.
	database string

	// remote says that a server runs the database. It can fail over, and a pooler
	// or a proxy may stand before it.
	remote bool
	// wholeScripts says that one call can run several statements.
	wholeScripts bool
	// identity tells the server from those before and after it.
	identity identity
	// fragments fills in the {names} in statements.
	fragments *strings.Replacer
}

var dialects = []*dialect{{
	name:   "postgres",
	probe:  "SELECT pg_catalog.version()",
	schema: postgresSchema,
	hasTables: "SELECT count(*) FROM pg_catalog.pg_tables " +
		"WHERE schemaname = 'snowkey' AND tablename = 'lease_format'",
	hexText: "pg_catalog.convert_from(pg_catalog.decode('%x', 'hex'), 'UTF8')",

	isInstalled: "SELECT count(*) FROM pg_catalog.pg_proc JOIN pg_catalog.pg_namespace n ON n.oid = pronamespace " +
		"WHERE nspname = 'snowkey' AND proname = 'installed_layout'",
	remote:       true,
	wholeScripts: true,
	identity:     postgresIdentity,
	fragments: strings.NewReplacer(
		"{lease}", "snowkey.lease",
		"{now}", "(extract(epoch FROM pg_catalog.clock_timestamp()) * 1000)::bigint",
		"{greatest}", "greatest", "{least}", "least",
		"{insert}", "INSERT", "{unless exists}", "ON CONFLICT DO NOTHING",
		// SET LOCAL, inside the statement: a frozen process never holds a row lock.
		"{durably}", "AND pg_catalog.set_config('synchronous_commit', 'on', true) = 'on'",
	),
}, {
	name:   "mysql",
	probe:  "SELECT @@sql_mode", // SQL Server has @@version too
	schema: mysqlSchema,
	hasTables: "SELECT count(*) FROM information_schema.tables " +
		"WHERE table_schema = {database} AND table_name = 'snowkey_lease_format'",
	session: "SET autocommit = 1",
	hexText: "X'%x'",

	sessionIsSet:    "SELECT @@autocommit",
	currentDatabase: "SELECT coalesce(DATABASE(), '')",
	remote:          true,
	identity:        mysqlIdentity,
	fragments: strings.NewReplacer(
		"{lease}", "{in database}snowkey_lease",
		// NOW() would follow the session's time zone.
		"{now}", "(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(3)) DIV 1000)",
		"{greatest}", "greatest", "{least}", "least",
		"{insert}", "INSERT IGNORE", "{unless exists}", "", "{durably}", "",
	),
}, {
	name:      "sqlite",
	probe:     "SELECT sqlite_version()",
	schema:    sqliteSchema,
	hasTables: "SELECT count(*) FROM sqlite_master WHERE name = 'snowkey_lease_format'",
	inMemory:  "SELECT count(*) FROM pragma_database_list WHERE name = 'main' AND file = ''",
	session:   "PRAGMA synchronous = EXTRA",
	hexText:   "CAST(X'%x' AS TEXT)",
	identity:  noIdentity,
	fragments: strings.NewReplacer(
		"{lease}", "snowkey_lease",
		"{now}", "CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER)",
		"{greatest}", "max", "{least}", "min",
		"{insert}", "INSERT OR IGNORE", "{unless exists}", "", "{durably}", "",
	),
}}

// Schema returns the SQL that creates the tables on the named database.
func Schema(name string) (string, bool) {
	for _, d := range dialects {
		if d.name == name {
			return d.schema, true
		}
	}
	return "", false
}

// A literal is a value for a ? in a statement. Values are written into the SQL
// because pgx and lib/pq run a statement that has parameters in a way that
// transaction poolers break.
type literal func(*dialect) string

func number[N int | int64](n N) literal {
	return func(*dialect) string { return strconv.FormatInt(int64(n), 10) }
}

// text quotes s. Anything but the plainest strings goes in hexadecimal, which
// means the same whatever the session's escaping rules.
func text(s string) literal {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.,=:/"
	return func(d *dialect) string {
		if strings.Trim(s, plain) == "" {
			return "'" + s + "'"
		}
		return fmt.Sprintf(d.hexText, s)
	}
}

func (d *dialect) render(statement string, values ...literal) string {
	statement = strings.ReplaceAll(statement, "{server}", d.identity.server)
	statement = strings.ReplaceAll(statement, "{promoted}", d.identity.promoted)
	statement = strings.ReplaceAll(statement, "{database}", text(d.database)(d))
	statement = d.fragments.Replace(statement)
	for _, value := range values { // no literal holds a question mark
		statement = strings.Replace(statement, "?", value(d), 1)
	}
	return strings.ReplaceAll(statement, "{in database}", d.qualifier())
}

// qualifier goes before a table's name.
func (d *dialect) qualifier() string {
	if d.database == "" {
		return ""
	}
	return "`" + strings.ReplaceAll(d.database, "`", "``") + "`."
}

// sqlState returns the code of a server's error, or "". Only PostgreSQL's
// drivers give one without being imported.
func sqlState(err error) string {
	var coded interface{ SQLState() string }
	if errors.As(err, &coded) {
		return coded.SQLState()
	}
	return ""
}

// contended reports whether a statement did nothing because of a concurrent one.
func contended(err error) bool {
	if code := sqlState(err); code != "" {
		return code == "40001" || code == "40P01"
	}
	message := err.Error()
	return strings.Contains(message, "is locked") || strings.Contains(message, "Deadlock found")
}
