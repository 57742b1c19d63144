package store

import (
	"context"
	"time"
)

// fenceNode is the row of the nodes table that holds a namespace's fence. There
// it needs no DDL, and releases that know no fence skip it. Its columns are:
//
//	holder      "fence-1", for format 1 of the fence
//	token       Fence.Server
//	expires_ms  Fence.Until, in Unix milliseconds
//	mark        Fence.Horizon, in milliseconds
const (
	fenceNode   = -1
	fenceHolder = "fence-1"
)

// Fence keeps new windows clear of those that a former primary may have granted.
type Fence struct {
	Server  string        // the primary that last wrote the fence; empty if none has
	Until   time.Time     // no forgotten window reaches beyond this
	Horizon time.Duration // no window reaches further beyond the database's time than this
}

func fenceIn(r Row) Fence {
	return Fence{Server: r.Token, Until: time.UnixMilli(r.ExpiresMS), Horizon: time.Duration(r.Mark) * time.Millisecond}
}

// RaiseFence stores f if f.Server is the server that answers, and reports whether
// it was. It lowers nothing, so processes may race to call it.
func (s *Store) RaiseFence(ctx context.Context, namespace string, f Fence) (bool, error) {
	return do(ctx, s, func(c *conn) (bool, error) {
		if err := c.ensureRow(ctx, namespace, fenceNode); err != nil {
			return false, err
		}
		return c.exec(ctx, "UPDATE {lease}_nodes SET holder = ?, token = ?, expires_ms = {greatest}(expires_ms, ?), "+
			"mark = {greatest}(mark, ?), version = version + 1 WHERE {server} = ? {durably} AND namespace = ? AND node = ?",
			text(fenceHolder), text(f.Server), number(max(f.Until.UnixMilli(), 0)), number(f.Horizon.Milliseconds()),
			text(f.Server), text(namespace), number(fenceNode))
	})
}
