// Package cli_test runs the scripts in testdata against the built command.
package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	// The test cache must see the command's libraries as inputs.
	_ "github.com/snowkey-go/snowkey/internal/pasted"
	_ "github.com/snowkey-go/snowkey/lease"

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
