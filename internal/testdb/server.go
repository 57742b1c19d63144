package testdb

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"
)

// host runs a server: a local process or a container.
type host interface {
	// address returns the host and port at which tests reach the server.
	address() string
	// command runs one of PostgreSQL's client programs, pointed at the server.
	command(ctx context.Context, program string, args ...string) ([]byte, error)
	start() error
	// check returns an error when the server has ended.
	check() error
	crash() error
	// remove ends the server and deletes its data.
	remove() error
}

// Server is a database server that one test may crash and restart.
type Server struct {
	tb     testing.TB
	engine engine
	host   host
	dsn    string
}

// StartPostgres starts a PostgreSQL server for this test alone, and removes it
// when the test ends. Each setting has the form "name=value".
func StartPostgres(tb testing.TB, settings ...string) *Server {
	tb.Helper()
	return startFor(tb, postgresEngine, order{settings: settings})
}

// StartMySQL is StartPostgres for MySQL or MariaDB. The DSN names no database.
func StartMySQL(tb testing.TB, settings ...string) *Server {
	tb.Helper()
	return startFor(tb, mysqlEngine, order{settings: settings})
}

func startFor(tb testing.TB, e engine, o order) *Server {
	tb.Helper()
	s, err := startServer(e, o)
	if err != nil {
		tb.Fatalf("testdb: %v", err)
	}
	s.tb = tb
	tb.Cleanup(func() {
		if err := s.host.remove(); err != nil {
			tb.Errorf("testdb: %v", err)
		}
	})
	return s
}

// DSN returns a superuser's URL, which stays the same across restarts.
func (s *Server) DSN() string { return s.dsn }

// Command runs one of PostgreSQL's client programs, such as pg_dump, against the
// server, and returns all that it printed.
func (s *Server) Command(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	out, err := s.host.command(ctx, program, args...)
	return string(out), err
}

// Crash ends the server at once, with no checkpoint: connections break, and
// commits that were still in memory are lost.
func (s *Server) Crash() {
	s.tb.Helper()
	if err := s.host.crash(); err != nil {
		s.tb.Fatalf("testdb: crash %s: %v", s.engine.name, err)
	}
}

// Restart crashes the server if it is running, starts it on the same data and
// port, and returns once it has recovered.
func (s *Server) Restart() {
	s.tb.Helper()
	s.Crash()
	if err := s.start(); err != nil {
		s.tb.Fatalf("testdb: restart %s: %v", s.engine.name, err)
	}
}

func (s *Server) start() error {
	if err := s.host.start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		err := s.engine.exec(s.dsn, "SELECT 1")
		if ended := s.host.check(); ended != nil {
			return ended
		}
		if err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// startServer prefers a container, and falls back to local binaries.
func startServer(e engine, o order) (*Server, error) {
	var containerErr error
	if e.usesDocker() {
		s, err := startOn(newContainer, e, o)
		if err == nil {
			return s, nil
		}
		containerErr = fmt.Errorf("in a container: %w", err)
	}
	s, err := startOn(newLocal, e, o)
	if err != nil {
		return nil, errors.Join(containerErr, err)
	}
	return s, nil
}

func startOn(newHost func(engine, order) (host, error), e engine, o order) (*Server, error) {
	var err error
	if o.port, err = freePort(); err != nil {
		return nil, err
	}
	h, err := newHost(e, o)
	if err != nil {
		return nil, fmt.Errorf("set up %s: %w", e.name, err)
	}
	s := &Server{engine: e, host: h, dsn: fmt.Sprintf(e.dsn, h.address())}
	if err := s.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", e.name, err), h.remove())
	}
	return s, nil
}
