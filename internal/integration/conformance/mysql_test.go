package conformance_test

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/migrate/mysqlmigrate"
)

// keyType is one way to store a UUID.
type keyType struct {
	sql       string
	value     func(uuid.UUID) any
	byteOrder []string
}

func asText(u uuid.UUID) any { return u.String() }

// Only MariaDB has the last of these.
var keyTypes = []keyType{
	{"char(36)", asText, nil},
	{"varchar(191)", asText, nil},
	{"char(36) CHARACTER SET ascii COLLATE ascii_bin", func(u uuid.UUID) any { return strings.ToUpper(u.String()) }, nil},
	{"binary(16)", func(u uuid.UUID) any { return u[:] }, []string{"standard"}},
	{"binary(16)", func(u uuid.UUID) any { return slices.Concat(u[6:8], u[4:6], u[:4], u[8:]) }, []string{"swapped"}},
	{"uuid", asText, nil},
}

// mysqlDatabase is a database on MySQL or MariaDB.
type mysqlDatabase struct {
	admin
	keyType
	name       string
	owner, app *mysql.Config
}

func openMySQL(t *testing.T, variant int) backend {
	config, err := mysql.ParseDSN(testdb.MySQL(t))
	check(t, err)
	m := &mysqlDatabase{admin: admin{t, openPool(t, "mysql", config.FormatDSN())}, name: config.DBName}
	m.pool.SetMaxOpenConns(1)
	types := keyTypes
	if !strings.Contains(m.lines("SELECT VERSION()")[0], "MariaDB") {
		types = types[:len(types)-1]
	}
	m.keyType = types[variant%len(types)]
	m.owner = m.newAccount(config, "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, ALTER, INDEX, REFERENCES, TRIGGER, "+
		"LOCK TABLES, CREATE TEMPORARY TABLES, CREATE VIEW, SHOW VIEW, CREATE ROUTINE, ALTER ROUTINE, EXECUTE, EVENT")
	m.exec("GRANT PROCESS, REPLICATION CLIENT ON *.* TO " + m.account(m.owner))
	m.app = m.newAccount(config, "SELECT, INSERT, UPDATE, DELETE")
	t.Cleanup(func() { m.exec("SET foreign_key_checks = 0", "DROP DATABASE IF EXISTS "+m.name+"_bigint") })
	return m
}

// account names the client's own host, because MariaDB's anonymous account at localhost would go before one at %.
func (m *mysqlDatabase) account(c *mysql.Config) string {
	return fmt.Sprintf("%s@'%s'", c.User, m.lines("SELECT SUBSTRING_INDEX(USER(), '@', -1)")[0])
}

func (m *mysqlDatabase) newAccount(config *mysql.Config, rights string) *mysql.Config {
	config = config.Clone()
	config.User, config.Passwd = "user_"+strings.ToLower(rand.Text()[:12]), ""
	account := m.account(config)
	m.exec("CREATE USER " + account)
	m.t.Cleanup(func() { m.exec("DROP USER " + account) })
	for _, database := range []string{m.name, m.name + "_bigint"} {
		m.exec("GRANT " + rights + " ON " + database + ".* TO " + account)
	}
	return config
}

func (m *mysqlDatabase) create(s *schema) {
	m.t.Log("the keys are", m.sql, m.byteOrder)
	m.exec(s.definitions(map[kind]string{
		migrating: m.sql, staying: "char(36)", number: "bigint", counter: "bigint AUTO_INCREMENT",
		created: "datetime(6)", updated: "timestamp(6) DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6)",
	})...)
}

var (
	nextNumber = regexp.MustCompile(` AUTO_INCREMENT=\d+`)
	// The map and the state outlast a rollback, and so do the leases.
	ownTable = regexp.MustCompile(`^\w+\.snowkey_(lease|map|migration)`)
)

func (m *mysqlDatabase) describe() []string {
	from := func(view, database string) string {
		return fmt.Sprintf(" FROM information_schema.%s WHERE %s IN ('%s', '%[3]s_bigint')", view, database, m.name)
	}
	lines := slices.Concat(
		m.lines("SELECT 'database', schema_name"+from("schemata", "schema_name")),
		m.lines("SELECT table_schema, table_name, view_definition"+from("views", "table_schema")),
		m.lines("SELECT trigger_schema, trigger_name, action_statement"+from("triggers", "trigger_schema")),
		m.lines("SELECT routine_schema, routine_name, routine_definition"+from("routines", "routine_schema")))
	tables := m.lines("SELECT CONCAT(table_schema, '.', table_name)" + from("tables", "table_schema") +
		" AND table_type = 'BASE TABLE'")
	for _, table := range slices.DeleteFunc(tables, ownTable.MatchString) {
		for line := range strings.Lines(nextNumber.ReplaceAllString(m.lines("SHOW CREATE TABLE " + table)[0], "")) {
			lines = append(lines, table+": "+strings.Trim(line, " ,\n"))
		}
	}
	return each(lines, strings.NewReplacer(m.name, "app").Replace)
}

func (m *mysqlDatabase) migrator(opts migrate.Options) *migrate.Migrator {
	return m.migratorAt(m.owner, opts)
}

// migratorAt fails the test on a warning. Start repairs twins that differ and only warns, which would hide a fault.
func (m *mysqlDatabase) migratorAt(config *mysql.Config, opts migrate.Options) *migrate.Migrator {
	opts.ByteOrder = m.byteOrder
	migrator, err := mysqlmigrate.New(config.FormatDSN(), alsoReport(opts, func(p migrate.Progress) {
		if p.Warning != "" {
			m.t.Errorf("warning: %s", p.Warning)
		}
	}))
	check(m.t, err)
	return migrator
}

func (m *mysqlDatabase) connect(s shape) *sql.DB {
	config := m.app.Clone()
	if s == newShape {
		config.DBName = m.name + "_bigint"
	}
	return openPool(m.t, "mysql", config.FormatDSN())
}

func (m *mysqlDatabase) kill(c command, opts migrate.Options, stop func(point) bool) (killed bool, err error) {
	cutter := &cutter{network: m.owner.Net, stop: stop}
	config := m.owner.Clone()
	config.Net = "cut_" + m.name
	mysql.RegisterDialContext(config.Net, cutter.dial)
	defer mysql.DeregisterDialContext(config.Net)
	err = c(m.migratorAt(config, alsoReport(opts, cutter.report)), m.t.Context())
	return cutter.isCut.Load(), err
}

func (m *mysqlDatabase) encode(u uuid.UUID) any { return m.value(u) }

func (*mysqlDatabase) bind(query string) string { return query }

func (*mysqlDatabase) upsert(insert statement, _ []string) statement {
	insert.sql += " ON DUPLICATE KEY UPDATE n = VALUES(n)"
	return insert
}

func (*mysqlDatabase) ignore(insert statement) statement {
	insert.sql = strings.Replace(insert.sql, "INSERT", "INSERT IGNORE", 1)
	return insert
}

func (*mysqlDatabase) replace(_, insert statement) []statement {
	insert.sql = strings.Replace(insert.sql, "INSERT", "REPLACE", 1)
	return []statement{insert}
}

func (*mysqlDatabase) classify(err error) failure {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case !ok:
		return unexpected
	case strings.Contains(refusal.Message, "closed to writes since the cutover"):
		return closedByCutover
	default:
		return map[uint16]failure{1213: deadlock, 1451: stillReferredTo, 1615: preparedTooOften}[refusal.Number]
	}
}

func (*mysqlDatabase) cutoverStopsOld() bool { return true }
