package store

import (
	"context"
	"time"
)

// DropConnection ends the connection, so that the next call takes another.
func (s *Store) DropConnection() {
	if s.conn != nil {
		s.conn.close(true)
		s.conn = nil
	}
}

// PoolHasIdle reports whether another connection can be had without a dial.
func (s *Store) PoolHasIdle() bool { return s.pool.HasIdle() }

// ChangeConnection swaps a connection that is older than maxAge for another of
// the pool's, which may lead to a new primary. It calls check with the new one in
// place, and goes back to the old one on an error. So a server that has no
// connection to spare stops no renewal.
func (s *Store) ChangeConnection(ctx context.Context, maxAge time.Duration, check func(context.Context) error) error {
	old := s.conn
	if old == nil || !old.dialect.remote || time.Since(old.taken) < maxAge {
		return nil
	}
	s.conn = nil
	dials := !s.PoolHasIdle()
	if err := check(ctx); err != nil {
		s.DropConnection()
		s.conn = old
		return err
	}
	// The application gets the old one for the idle one that it has lost, as it may
	// be unable to dial. After a dial it would only come straight back to the lease.
	sameServer := s.conn != nil && s.conn.server == old.server
	old.close(dials || !sameServer)
	return nil
}
