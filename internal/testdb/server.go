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
	s, err := startServer(postgresEngine, settings)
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

func startServer(e engine, settings []string) (*Server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	s := &Server{engine: e, dsn: fmt.Sprintf(e.dsn, port)}
	if e.usesDocker() {
		ctx, cancel := context.WithTimeout(context.Background(), 5*patience) // it may pull an image
		defer cancel()
		s.host, err = e.container(ctx, port, settings)
	} else {
		s.host, err = newLocal(e, port, settings)
	}
	if err != nil {
		return nil, fmt.Errorf("set up %s: %w", e.name, err)
	}
	if err := s.start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start %s: %w", e.name, err), s.host.remove())
	}
	return s, nil
}
