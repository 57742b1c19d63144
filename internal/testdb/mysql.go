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

	dsn:          "root@tcp(127.0.0.1:%d)/",
	drop:         "DROP DATABASE IF EXISTS %s",
	withDatabase: mysqlWithDatabase,
	local:        mysqlRecipe,
	container:    mysqlContainer,
}

var mysqlFlags = []string{
	"--character-set-server=utf8mb4", "--max-connections=300", "--skip-log-bin",
	"--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0",
	// A transaction that a test left open must not hold up DROP DATABASE for long.
	"--lock-wait-timeout=30",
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

func mysqlRecipe(program, dir string, port int, _ []string) recipe {
	common := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir}
	listen := []string{"--bind-address=127.0.0.1", "--port=" + strconv.Itoa(port), "--socket=" + filepath.Join(dir, "sock")}
	setup := slices.Concat([]string{program}, common, []string{"--initialize-insecure"})
	if filepath.Base(program) == "mariadbd" {
		// Debian keeps the server in sbin and the installer in bin.
		installer, err := exec.LookPath(filepath.Join(filepath.Dir(program), "..", "bin", "mariadb-install-db"))
		if err != nil {
			installer = "mariadb-install-db"
		}
		common = append(common, "--innodb-log-file-size=16M", "--debug-no-sync")
		setup = slices.Concat([]string{installer}, common, []string{"--auth-root-authentication-method=normal", "--skip-test-db"})
	} else {
		listen = append(listen, "--loose-mysqlx=OFF") // it would listen on every interface
	}
	return recipe{setup: setup, serve: slices.Concat([]string{program}, common, listen, mysqlFlags), signal: "KILL"}
}
