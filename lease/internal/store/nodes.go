package store

import (
	"context"
	"time"
)

// Row is the record of one node. Times are by the database's clock.
type Row struct {
	Namespace string
	Node      int
	Holder    string // stays after a release, so that the holder can come back
	Token     string // empty after a release
	Version   int64
	ExpiresMS int64
	Mark      int64 // the highest tick that any holder may have issued

	nowMS int64
}

// Held reports whether the lease was in force when the row was read.
func (r Row) Held() bool { return r.Token != "" && r.ExpiresMS > r.nowMS }

// Key names one acquisition of one node.
type Key struct {
	Namespace string
	Node      int
	Token     string
}

// Reservation asks for the ticks up to Mark, and for the node for TTL more.
type Reservation struct {
	Mark int64
	TTL  time.Duration
	// NotBefore is the earliest database time at which Mark is reasonable. It
	// stops a wrong clock from putting a node out of use for years.
	NotBefore time.Time
	// Server is the one whose fence was read. No other may grant the reservation.
	Server string
}

// Every write bumps the version: a claim depends on that, and MySQL does not
// count a row that an UPDATE leaves as it was.
const (
	reserve = `UPDATE {lease}_nodes SET mark = {greatest}(mark, ?), expires_ms = {now} + ?, version = version + 1`
	onNode  = ` WHERE {now} >= ? AND {server} = ? {durably} AND namespace = ? AND node = ?`
)

// Claim takes a node if its row still has the given version, which is 0 for a
// node that had no row.
func (s *Store) Claim(ctx context.Context, k Key, version int64, holder string, r Reservation) (bool, error) {
	return do(ctx, s, func(c *conn) (bool, error) {
		if version == 0 {
			if err := c.ensureRow(ctx, k.Namespace, k.Node); err != nil {
				return false, err
			}
		}
		return c.exec(ctx, reserve+", holder = ?, token = ?"+onNode+" AND version = ?",
			number(r.Mark), number(r.TTL.Milliseconds()), text(holder), text(k.Token),
			number(r.NotBefore.UnixMilli()), text(r.Server), text(k.Namespace), number(k.Node), number(version))
	})
}

func (c *conn) ensureRow(ctx context.Context, namespace string, node int) error {
	_, err := c.exec(ctx, "{insert} INTO {lease}_nodes (namespace, node, holder, token, version, expires_ms, mark) "+
		"VALUES (?, ?, '', '', 0, 0, 0) {unless exists}", text(namespace), number(node))
	return err
}

// Renew extends a lease, also an expired one, unless someone has claimed the node.
func (s *Store) Renew(ctx context.Context, k Key, r Reservation) (bool, error) {
	return do(ctx, s, func(c *conn) (bool, error) {
		return c.exec(ctx, reserve+onNode+" AND token = ?", number(r.Mark), number(r.TTL.Milliseconds()),
			number(r.NotBefore.UnixMilli()), text(r.Server), text(k.Namespace), number(k.Node), text(k.Token))
	})
}

// Release frees a node and hands back the ticks above mark, unless someone has
// claimed it. It clears the token, so that a late renewal does nothing.
func (s *Store) Release(ctx context.Context, k Key, mark int64) error {
	_, err := do(ctx, s, func(c *conn) (bool, error) {
		return c.exec(ctx, "UPDATE {lease}_nodes SET mark = {least}(mark, ?), token = '', expires_ms = {now}, "+
			"version = version + 1 WHERE namespace = ? AND node = ? AND token = ?",
			number(mark), text(k.Namespace), number(k.Node), text(k.Token))
	})
	return err
}
