package store

import (
	"context"
	"database/sql"
	"sync"
)

// pools holds the pools in which a store keeps a connection.
var (
	poolsMu sync.Mutex
	pools   = map[*sql.DB]*pool{}
)

// A pool is the application's *sql.DB as all of its stores see it. Its fields
// are guarded by poolsMu.
type pool struct {
	db      *sql.DB
	stores  int
	widened bool // its limit is one higher for the moment
}

func joinPool(db *sql.DB) *pool {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if pools[db] == nil {
		pools[db] = &pool{db: db}
	}
	pools[db].stores++
	return pools[db]
}

func (p *pool) leave() {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if p.stores--; p.stores == 0 {
		delete(pools, p.db)
	}
}

// size returns the pool's limit, and the least that leaves the application a connection.
func (p *pool) size() (limit, needed int, enough bool) {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	limit, needed = p.db.Stats().MaxOpenConnections, p.stores+1
	if p.widened && limit > 1 {
		limit--
	}
	return limit, needed, limit == 0 || limit >= needed
}

// connect takes a connection. After an outage, the pool may be full of
// transactions that wait for IDs, and so for this very connection. database/sql
// has no way to jump its queue, so connect raises the limit by one while it dials.
func (p *pool) connect(ctx context.Context) (*sql.Conn, error) {
	poolsMu.Lock()
	stats := p.db.Stats()
	if limit := stats.MaxOpenConnections; limit > 0 && stats.InUse >= limit && !p.widened {
		p.widened = true
		p.db.SetMaxOpenConns(limit + 1)
		defer p.narrow(limit)
	}
	poolsMu.Unlock()
	return p.db.Conn(ctx)
}

func (p *pool) narrow(limit int) {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	p.widened = false
	if p.db.Stats().MaxOpenConnections == limit+1 { // or else the application has set its own
		p.db.SetMaxOpenConns(limit)
	}
}
