package testdb

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// patience bounds every wait. It is long because CI machines are loaded.
const patience = 2 * time.Minute

// engine describes one kind of database server.
type engine struct {
	name   string
	debian string // the packages that hold its binaries
	driver string
	env    string // holds a DSN; with _BIN after it, a folder of binaries

	programs []string // names of the server's binary
	folders  []string // patterns of where it may be, besides PATH

	dsn          string // takes the port
	drop         string // takes a database's name
	withDatabase func(dsn, name string) (string, error)

	local     func(program, dir string, port int, settings []string) recipe
	container func(ctx context.Context, port int, settings []string) (host, error)
}

// exec runs one statement on a connection of its own.
func (e engine) exec(dsn, statement string) error {
	db, err := sql.Open(e.driver, dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err = db.ExecContext(ctx, statement)
	return err
}

func (e engine) binFolder() string { return os.Getenv(e.env + "_BIN") }

func (e engine) usesDocker() bool { return e.binFolder() == "" && dockerAnswers() }

// findProgram returns the path of the server's binary.
func (e engine) findProgram() (string, error) {
	folders := []string{e.binFolder()}
	if folders[0] == "" {
		folders = filepath.SplitList(os.Getenv("PATH"))
		for _, pattern := range e.folders {
			matches, _ := filepath.Glob(pattern) // the patterns are well formed
			slices.Reverse(matches)              // newest version first
			folders = append(folders, matches...)
		}
	}
	for _, folder := range folders {
		for _, name := range e.programs {
			if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
				return filepath.Abs(path)
			}
		}
	}
	if e.binFolder() != "" {
		return "", fmt.Errorf("%s_BIN is %q, which holds no %s", e.env, e.binFolder(), e.programs[0])
	}
	return "", fmt.Errorf("no %s server was found: run `make test`, start Docker, install %s, "+
		"or set %s to a DSN or %[3]s_BIN to a folder of binaries", e.name, e.debian, e.env)
}

// Missing returns the Debian packages of the servers that can be had in no
// other way.
func Missing() []string {
	var packages []string
	for _, e := range []engine{postgresEngine, mysqlEngine} {
		// StartPostgres needs a server of its own, so a DSN is enough only for MySQL.
		hasDSN := e.env == mysqlEngine.env && os.Getenv(e.env) != ""
		if _, err := e.findProgram(); err != nil && !hasDSN && e.binFolder() == "" && !dockerAnswers() {
			packages = append(packages, e.debian)
		}
	}
	return packages
}
