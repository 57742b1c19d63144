package testdb

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-sql-driver/mysql"
)

var mysqlEngine = engine{
	name:     "MySQL or MariaDB",
	debian:   "mariadb-server-core mariadb-client-core", // these start no service
	driver:   "mysql",
	env:      "SNOWKEY_TEST_MYSQL",
	programs: []string{"mariadbd", "mysqld"},
	folders:  []string{"/usr/sbin", "/usr/libexec"},

	dsn:          "root@tcp(%s)/",
	drop:         "DROP DATABASE IF EXISTS %s",
	withDatabase: mysqlWithDatabase,
	local:        mysqlRecipe,
	container:    mysqlContainer,

	// Only MySQL runs what is in /*!50700 */, and only MariaDB what is in /*M! */.
	replication: replication{
		primarySettings: []string{"log-bin=binlog", "server-id=1", "loose-gtid-mode=ON", "loose-enforce-gtid-consistency=ON"},
		standbySettings: []string{"server-id=2", "read-only=ON", "loose-gtid-mode=ON", "loose-enforce-gtid-consistency=ON"},
		follow: []string{
			"CHANGE /*M! MASTER TO MASTER_HOST = '{host}', MASTER_PORT = {port}, MASTER_USER = 'root', " +
				"MASTER_USE_GTID = slave_pos */ /*!50700 REPLICATION SOURCE TO SOURCE_HOST = '{host}', " +
				"SOURCE_PORT = {port}, SOURCE_USER = 'root', SOURCE_AUTO_POSITION = 1 */",
			"START REPLICA",
		},
		position: "SELECT /*M! @@gtid_binlog_pos */ /*!50700 @@gtid_executed */",
		reached:  "SELECT /*M! MASTER_GTID_WAIT */ /*!50700 WAIT_FOR_EXECUTED_GTID_SET */ ('%s', 1) = 0",
		stop:     []string{"STOP REPLICA"},
		stopped:  "SELECT TRUE", // STOP REPLICA waits
		promote:  []string{"RESET REPLICA ALL", "SET GLOBAL read_only = OFF"},
	},
}

// mysqlFlags turns settings into flags, after the defaults so that they win.
func mysqlFlags(settings []string) []string {
	flags := []string{
		"--character-set-server=utf8mb4", "--max-connections=300", "--skip-log-bin",
		"--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0",
		// A transaction that a test left open must not hold up DROP DATABASE for long.
		"--lock-wait-timeout=30",
		// From 9.6 on, MySQL's own handling of foreign keys would stop a migration.
		"--loose-innodb-native-foreign-keys=ON",
	}
	for _, setting := range settings {
		flags = append(flags, "--"+setting)
	}
	return flags
}

func mysqlWithDatabase(dsn, name string) (string, error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil {
		return "", err
	}
	config.DBName = name
	config.ParseTime = true
	return config.FormatDSN(), nil
}

func mysqlRecipe(program, dir string, o order) recipe {
	common := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir}
	socket := filepath.Join(dir, "sock")
	listen := []string{"--bind-address=127.0.0.1", "--port=" + strconv.Itoa(o.port), "--socket=" + socket}
	var setup []string
	if filepath.Base(program) == "mariadbd" {
		// Debian keeps the server in sbin and the installer in bin.
		installer, err := exec.LookPath(filepath.Join(filepath.Dir(program), "..", "bin", "mariadb-install-db"))
		if err != nil {
			installer = "mariadb-install-db"
		}
		common = append(common, "--innodb-log-file-size=16M", "--debug-no-sync")
		setup = slices.Concat([]string{installer}, common,
			[]string{"--auth-root-authentication-method=normal", "--skip-test-db"})
	} else {
		common = append(common, "--innodb-flush-method=nosync", "--innodb-redo-log-capacity=32M", "--performance-schema=OFF")
		setup = slices.Concat([]string{program}, common, []string{"--initialize-insecure", "--innodb-doublewrite=0"})
		listen = append(listen, "--loose-mysqlx=OFF") // it would listen on every interface
	}
	serve := slices.Concat([]string{program}, common, listen, mysqlFlags(o.settings))
	return recipe{setup: setup, serve: serve, signal: "KILL"}
}
