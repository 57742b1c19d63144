package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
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

// The outer join yields the time even when there is no node to go with it.
const selectNodes = `SELECT clock.now_ms, coalesce(namespace, ''), coalesce(node, -1), coalesce(holder, ''),
	coalesce(token, ''), coalesce(version, 0), coalesce(expires_ms, 0), coalesce(mark, 0)
FROM (SELECT {now} AS now_ms) clock LEFT JOIN {lease}_nodes ON `

func (c *conn) nodes(ctx context.Context, condition string, values ...literal) (Survey, error) {
	rows, err := query(ctx, c, func(r *Row) []any {
		return []any{&r.nowMS, &r.Namespace, &r.Node, &r.Holder, &r.Token, &r.Version, &r.ExpiresMS, &r.Mark}
	}, selectNodes+condition+" ORDER BY namespace, node", values...)
	if err != nil {
		return Survey{}, err
	}
	if len(rows) == 0 {
		return Survey{}, errors.New("the database did not give its time")
	}
	now := time.UnixMilli(rows[0].nowMS)
	return Survey{Now: now, Rows: slices.DeleteFunc(rows, func(r Row) bool { return r.Node < 0 })}, nil
}

// Survey is the database's time, and some of its rows in order of node.
type Survey struct {
	Now  time.Time
	Rows []Row
}

// Survey reads a namespace's nodes from first to last. One never leased has no row.
func (s *Store) Survey(ctx context.Context, namespace string, first, last int) (Survey, error) {
	return do(ctx, s, func(c *conn) (Survey, error) {
		return c.nodes(ctx, "namespace = ? AND node BETWEEN ? AND ?", text(namespace), number(first), number(last))
	})
}

// All reads every node of every namespace. It creates nothing.
func All(ctx context.Context, db *sql.DB) ([]Row, error) {
	s := &Store{pool: &pool{db: db}} // it keeps no connection, so it neither counts against the pool nor jumps its queue
	defer s.disconnect()
	return do(ctx, s, func(c *conn) ([]Row, error) {
		if ok, err := c.ready(ctx); !ok {
			return nil, err
		}
		survey, err := c.nodes(ctx, "1 = 1")
		return survey.Rows, err
	})
}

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
}

// Every write bumps the version: a claim depends on that, and MySQL does not
// count a row that an UPDATE leaves as it was.
const (
	reserve = `UPDATE {lease}_nodes SET mark = {greatest}(mark, ?), expires_ms = {now} + ?, version = version + 1`
	onNode  = ` WHERE {now} >= ? {durably} AND namespace = ? AND node = ?`
)

// Claim takes a node if its row still has the given version, which is 0 for a
// node that had no row.
func (s *Store) Claim(ctx context.Context, k Key, version int64, holder string, r Reservation) (bool, error) {
	return do(ctx, s, func(c *conn) (bool, error) {
		if version == 0 {
			_, err := c.exec(ctx, "{insert} INTO {lease}_nodes (namespace, node, holder, token, version, expires_ms, mark) "+
				"VALUES (?, ?, '', '', 0, 0, 0) {unless exists}", text(k.Namespace), number(k.Node))
			if err != nil {
				return false, err
			}
		}
		return c.exec(ctx, reserve+", holder = ?, token = ?"+onNode+" AND version = ?",
			number(r.Mark), number(r.TTL.Milliseconds()), text(holder), text(k.Token),
			number(r.NotBefore.UnixMilli()), text(k.Namespace), number(k.Node), number(version))
	})
}

// Renew extends a lease, also an expired one, unless someone has claimed the node.
func (s *Store) Renew(ctx context.Context, k Key, r Reservation) (bool, error) {
	return do(ctx, s, func(c *conn) (bool, error) {
		return c.exec(ctx, reserve+onNode+" AND token = ?", number(r.Mark), number(r.TTL.Milliseconds()),
			number(r.NotBefore.UnixMilli()), text(k.Namespace), number(k.Node), text(k.Token))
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
