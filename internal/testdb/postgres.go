package testdb

import (
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"

	_ "github.com/jackc/pgx/v5/stdlib" // registers "pgx"
)

var postgresEngine = engine{
	name:     "PostgreSQL",
	debian:   "postgresql",
	driver:   "pgx",
	env:      "SNOWKEY_TEST_POSTGRES",
	programs: []string{"postgres"},
	folders:  []string{"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/opt/homebrew/opt/postgresql*/bin"},

	dsn:          "postgres://postgres@%s/postgres?sslmode=disable",
	drop:         "DROP DATABASE IF EXISTS %s WITH (FORCE)",
	withDatabase: postgresWithDatabase,
	local:        postgresRecipe,
	container:    postgresContainer,

	replication: replication{
		position: "SELECT pg_current_wal_lsn()::text",
		reached:  "SELECT pg_last_wal_replay_lsn() >= '%s'",
		stop:     []string{"ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()"},
		stopped:  "SELECT NOT EXISTS (SELECT FROM pg_stat_wal_receiver)",
		promote:  []string{"SELECT pg_promote()"},
	},
}

func postgresWithDatabase(dsn, name string) (string, error) {
	u, err := url.Parse(dsn)
	if err != nil || (u.Scheme != "postgres" && u.Scheme != "postgresql") {
		return "", errors.New("want a URL such as postgres://user:password@127.0.0.1:5432/postgres")
	}
	u.Path = "/" + name
	return u.String(), nil
}

// postgresFlags turns settings into flags, after the defaults so that they win.
func postgresFlags(settings []string) []string {
	defaults := []string{"fsync=off", "full_page_writes=off", "max_connections=300", "wal_level=logical", "timezone=UTC"}
	var flags []string
	for _, setting := range slices.Concat(defaults, settings) {
		flags = append(flags, "-c", setting)
	}
	return flags
}

// baseBackupFlags makes pg_basebackup copy a primary into a standby's folder.
func baseBackupFlags(primary, data string) []string {
	return []string{
		"-d", "postgres://postgres@" + primary, "-D", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync",
	}
}

func postgresRecipe(program, dir string, o order) recipe {
	data, bin := filepath.Join(dir, "data"), filepath.Dir(program)
	setup := []string{
		filepath.Join(bin, "initdb"), "-D", data,
		"--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync",
	}
	if o.primary != nil {
		setup = append([]string{filepath.Join(bin, "pg_basebackup")}, baseBackupFlags(o.primary.host.address(), data)...)
	}
	return recipe{
		setup: setup,
		serve: append([]string{
			program, "-D", data, "-h", "127.0.0.1", "-p", strconv.Itoa(o.port), "-c", "unix_socket_directories=",
		}, postgresFlags(o.settings)...),
		// An immediate shutdown writes nothing, as in a crash. Unlike KILL it
		// also ends the backends and frees the shared memory.
		signal: "QUIT",
	}
}
