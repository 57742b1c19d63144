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

	dsn          string // takes the address
	drop         string // takes a database's name
	withDatabase func(dsn, name string) (string, error)

	local     func(program, dir string, o order) recipe
	container func(ctx context.Context, o order) (host, error)

	replication replication
}

// An order says which server to make.
type order struct {
	port     int
	settings []string // each of the form "name=value"
	primary  *Server  // set for a standby
}

// exec runs one statement on a connection of its own, and scans a row into dest
// if there is any.
func (e engine) exec(dsn, statement string, dest ...any) error {
	db, err := sql.Open(e.driver, dsn)
	if err != nil {
		return err
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if len(dest) > 0 {
		return db.QueryRowContext(ctx, statement).Scan(dest...)
	}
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
				// A link on PATH may lack the server's other programs beside it.
				if path, err = filepath.EvalSymlinks(path); err != nil {
					return "", err
				}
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
		// Some tests start servers of their own, so a DSN is not enough.
		if _, err := e.findProgram(); err != nil && e.binFolder() == "" && !dockerAnswers() {
			packages = append(packages, e.debian)
		}
	}
	return packages
}
