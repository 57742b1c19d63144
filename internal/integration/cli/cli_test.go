// Package cli_test runs the scripts in testdata against the built command.
package cli_test

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/rogpeppe/go-internal/testscript"

	// The test cache must see the command's libraries as inputs.
	_ "github.com/snowkey-go/snowkey/internal/pasted"
	_ "github.com/snowkey-go/snowkey/lease"
	_ "github.com/snowkey-go/snowkey/migrate/mysqlmigrate"

	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

const source = "../../../cmd/snowkey"

func TestScripts(t *testing.T) {
	if _, err := os.ReadDir(source); err != nil { // and its own files too
		t.Fatal(err)
	}
	bin := t.TempDir()
	folder := bin + string(filepath.Separator)
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", folder, source)
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	databases := map[string]func(testing.TB) string{
		"postgres": testdb.Postgres, "mysql": testdb.MySQL, "sqlite": testdb.SQLite,
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// database postgres|mysql|sqlite sets $DATABASE_URL to a fresh database.
			"database": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv("DATABASE_URL", databases[args[0]](ts.Value("t").(testing.TB)))
			},
			"mysqlenv": mysqlEnv,
			// readenv NAME FILE sets a variable to the file's text.
			"readenv": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], ts.ReadFile(args[1]))
			},
			// sql STATEMENT runs a statement in $DATABASE_URL.
			"sql": func(ts *testscript.TestScript, _ bool, args []string) {
				db, err := dsn.Open(ts.Getenv("DATABASE_URL"))
				ts.Check(err)
				defer db.Close()
				_, err = db.Exec(args[0])
				ts.Check(err)
			},
		},
	})
}

// mysqlEnv follows "database mysql". It sets $MYSQL_URL to the DSN's other form, and $MYSQL_HOST and
// $MYSQL_DATABASE to its parts. It also drops a migration's second database when the script ends.
func mysqlEnv(ts *testscript.TestScript, _ bool, _ []string) {
	config, err := mysql.ParseDSN(ts.Getenv("DATABASE_URL"))
	ts.Check(err)
	user := url.UserPassword(config.User, config.Passwd)
	u := url.URL{Scheme: "mysql", User: user, Host: config.Addr, Path: config.DBName}
	ts.Setenv("MYSQL_URL", u.String())
	ts.Setenv("MYSQL_HOST", config.Addr)
	ts.Setenv("MYSQL_DATABASE", config.DBName)
	db, err := dsn.Open(u.String())
	ts.Check(err)
	ts.Defer(func() {
		_, _ = db.Exec("DROP DATABASE IF EXISTS " + config.DBName + "_bigint")
		_ = db.Close()
	})
}
