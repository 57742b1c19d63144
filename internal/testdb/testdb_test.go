//go:build unix

package testdb

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) { Main(m) }

func mustExec(t *testing.T, e engine, dsn, statement string) {
	t.Helper()
	if err := e.exec(dsn, statement); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

func queryPostgres(t *testing.T, dsn, query string) (result string) {
	t.Helper()
	db, err := sql.Open("pgx", dsn)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.QueryRowContext(t.Context(), query).Scan(&result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestDatabasesAreSeparateAndDropped(t *testing.T) {
	for _, s := range []*shared{&sharedPostgres, &sharedMySQL} {
		var dsn string
		t.Run(s.engine.driver, func(t *testing.T) {
			for range 2 {
				dsn = s.database(t)
				mustExec(t, s.engine, dsn, "CREATE TABLE only_once (id bigint)")
			}
		})
		if s.engine.exec(dsn, "SELECT 1") == nil {
			t.Errorf("%s outlived its test", dsn)
		}
	}
}

func TestCrashAndRestart(t *testing.T) {
	s := StartPostgres(t, "max_connections=23")
	mustExec(t, s.engine, s.DSN(), "CREATE TABLE kept AS SELECT 1; CREATE UNLOGGED TABLE lost AS SELECT 1")
	s.Crash()
	if s.engine.exec(s.DSN(), "SELECT 1") == nil {
		t.Fatal("the server answers after Crash")
	}
	s.Restart()
	// Only crash recovery empties an unlogged table.
	got := queryPostgres(t, s.DSN(), `SELECT concat_ws(' ',
		(SELECT count(*) FROM kept), (SELECT count(*) FROM lost), current_setting('max_connections'))`)
	if got != "1 0 23" {
		t.Errorf("kept rows, lost rows and max_connections = %s, want 1 0 23", got)
	}
}

func TestDSNFromEnvironment(t *testing.T) {
	t.Setenv(postgresEngine.env, Postgres(t))
	s := shared{engine: postgresEngine}
	name := queryPostgres(t, s.database(t), "SELECT current_database()")
	if strings.Contains(s.dsn, name) || s.server != nil {
		t.Errorf("got database %s and server %v, want a new database on the given server", name, s.server)
	}
}

func TestMissingServerIsAnError(t *testing.T) {
	t.Setenv("SNOWKEY_TEST_POSTGRES_BIN", t.TempDir())
	if _, err := startServer(postgresEngine, order{}); err == nil || !strings.Contains(err.Error(), "holds no postgres") {
		t.Errorf("got %v, want an error about the folder", err)
	}
}

func TestLocalBinariesStandInForAContainerThatFails(t *testing.T) {
	defer func(answers func() bool) { dockerAnswers = answers }(dockerAnswers)
	dockerAnswers = func() bool { return true }
	e, tried := postgresEngine, false
	e.env = "SNOWKEY_TEST_UNSET"
	e.folders = append([]string{postgresEngine.binFolder()}, e.folders...)
	e.container = func(context.Context, order) (host, error) {
		tried = true
		return nil, errors.New("no such image")
	}
	s, err := startServer(e, order{})
	if err == nil {
		err = errors.Join(e.exec(s.dsn, "SELECT 1"), s.host.remove())
	}
	_, noBinaries := e.findProgram()
	switch {
	case !tried:
		t.Error("no container was tried")
	case noBinaries == nil && err != nil:
		t.Error(err)
	case noBinaries != nil && (err == nil || !strings.Contains(err.Error(), "no such image")):
		t.Errorf("got %v, want both causes", err)
	}
}

func TestServersEndWithAKilledTestBinary(t *testing.T) {
	const childEnv = "SNOWKEY_TEST_CHILD"
	engines := slices.DeleteFunc([]engine{postgresEngine, mysqlEngine}, func(e engine) bool {
		_, err := e.findProgram()
		return err != nil || e.usesDocker()
	})
	if len(engines) == 0 {
		t.Skip("no server here runs from local binaries")
	}
	if os.Getenv(childEnv) != "" {
		for _, e := range engines {
			s, err := startOn(newLocal, e, order{})
			if err != nil {
				t.Fatal(err)
			}
			fmt.Println(s.host.address(), s.host.(*local).dir)
		}
		time.Sleep(patience)
		return
	}

	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childEnv+"=1")
	out, err := child.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	dirs := map[string]string{}
	for lines := bufio.NewScanner(out); len(dirs) < len(engines); {
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), "127.") {
			t.Fatalf("the child printed %q", lines.Text())
		}
		address, dir, _ := strings.Cut(lines.Text(), " ")
		dirs[address] = dir
	}
	if err := child.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = child.Wait() // it was killed

	for address, dir := range dirs {
		for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
			if _, err := os.Stat(dir); os.IsNotExist(err) {
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("%s is left behind", dir)
			}
		}
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address); err == nil {
			conn.Close()
			t.Errorf("%s still listens", address)
		}
	}
}
