// Package store keeps leases in SQL tables. Every write is one statement that
// is safe to lose, to repeat, or to deliver late.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/internal/pool"
)

// ErrUnsuitable is exported and documented by package lease.
var ErrUnsuitable = errors.New("lease: the *sql.DB cannot hold a lease")

// Store is the tables of one database. It is for one goroutine at a time.
type Store struct {
	pool    *pool.Pool
	conn    *conn // kept between calls, so that the application cannot take it
	dialect *dialect
}

// New returns a store that keeps one of db's connections until it is closed.
func New(db *sql.DB) *Store { return &Store{pool: pool.Keep(db)} }

// CheckPool refuses a pool in which the application would have no connection left.
func (s *Store) CheckPool() error {
	if limit, needed, enough := s.pool.Size(); !enough {
		return fmt.Errorf("%w: it allows %d open connection(s), and each lease keeps one to itself; "+
			"call SetMaxOpenConns(%d) or more, or give the lease a *sql.DB of its own", ErrUnsuitable, limit, needed)
	}
	return nil
}

// Close gives up the connection.
func (s *Store) Close() {
	s.disconnect()
	s.pool.Release()
}

func (s *Store) disconnect() {
	if s.conn != nil {
		s.conn.close(false)
		s.conn = nil
	}
}

type outcome[T any] struct {
	value T
	conn  *conn // nil after an error
	err   error
}

// do runs op on the store's connection. It returns when ctx ends even if op does
// not, for some drivers ignore a context while the network is silent.
func do[T any](ctx context.Context, s *Store, op func(*conn) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	done := make(chan outcome[T])
	go func(c *conn, d *dialect) {
		out := attempt(ctx, s.pool, c, d, op)
		select {
		case done <- out:
		case <-ctx.Done():
			if out.conn != nil {
				out.conn.close(true)
			}
		}
	}(s.conn, s.dialect)
	s.conn = nil

	select {
	case out := <-done:
		if s.conn = out.conn; s.conn != nil {
			s.dialect = s.conn.dialect
		}
		if s.CheckPool() != nil { // it has shrunk: keeping the connection would block the application
			s.disconnect()
		}
		return out.value, out.err
	case <-ctx.Done():
		return none, fmt.Errorf("no answer from the database: %w", ctx.Err())
	}
}

// attempt runs op on c, or on a new connection if c is nil.
func attempt[T any](
	ctx context.Context, p *pool.Pool, c *conn, d *dialect, op func(*conn) (T, error),
) (out outcome[T]) {
	if c == nil {
		c = &conn{dialect: d, taken: time.Now()}
		if c.raw, out.err = p.Connect(ctx); out.err != nil {
			return out
		}
	}
	if c.dialect == nil {
		out.err = c.detect(ctx)
	} else {
		// Not at the first call: ending an altered connection would lose an in-memory database.
		out.err = c.setUpSession(ctx)
	}
	if out.err == nil {
		out.value, out.err = op(c)
	}
	if out.err != nil {
		c.close(true)
		return out
	}
	out.conn = c
	return out
}
