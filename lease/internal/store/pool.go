package store

import (
	"context"
	"database/sql"
	"sync"
	"sync/atomic"
	"time"
)

// pools holds the pools in which a store keeps a connection.
var (
	poolsMu sync.Mutex
	pools   = map[*sql.DB]*pool{}
)

// A pool is the application's *sql.DB as all of its stores see it.
type pool struct {
	db      *sql.DB
	stores  atomic.Int32 // changed only under poolsMu
	limitMu sync.Mutex   // held while the limit is not the application's own
}

func joinPool(db *sql.DB) *pool {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if pools[db] == nil {
		pools[db] = &pool{db: db}
	}
	pools[db].stores.Add(1)
	return pools[db]
}

func (p *pool) leave() {
	p.limitMu.Lock() // a successor must not take a raised limit for the application's
	defer p.limitMu.Unlock()
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if p.stores.Add(-1) == 0 {
		delete(pools, p.db)
	}
}

// size returns the pool's limit, and the least that leaves the application a connection.
func (p *pool) size() (limit, needed int, enough bool) {
	p.limitMu.Lock()
	defer p.limitMu.Unlock()
	limit, needed = p.db.Stats().MaxOpenConnections, int(p.stores.Load())+1
	return limit, needed, limit == 0 || limit >= needed
}

// sparePerStore bounds the connections beyond the limit: the store's own, and one
// that the application got to first or on which a driver still hangs.
const sparePerStore = 2

// connect takes a connection. After an outage, the pool may be full of
// transactions that wait for IDs, and so for this very connection. database/sql
// has no way to jump its queue, so connect raises the limit to make a place.
// A pool without stores just waits.
func (p *pool) connect(ctx context.Context) (*sql.Conn, error) {
	p.limitMu.Lock()
	stats := p.db.Stats()
	limit, raised := stats.MaxOpenConnections, stats.OpenConnections+1
	if limit == 0 || stats.InUse < limit || raised-limit > sparePerStore*int(p.stores.Load()) {
		p.limitMu.Unlock()
		return p.db.Conn(ctx)
	}
	p.db.SetMaxOpenConns(raised)
	returned := make(chan struct{})
	defer close(returned)
	go func() {
		defer p.limitMu.Unlock()
		p.awaitPlaceTaken(raised, returned)
		if p.db.Stats().MaxOpenConnections == raised { // or else the application has set its own
			p.db.SetMaxOpenConns(limit)
		}
	}()
	return p.db.Conn(ctx)
}

// awaitPlaceTaken waits until the pool counts the new connection. It does so
// before it dials, so the limit need not stay raised through a slow dial.
func (p *pool) awaitPlaceTaken(open int, returned <-chan struct{}) {
	for range 100 {
		if p.db.Stats().OpenConnections >= open {
			return
		}
		select {
		case <-returned:
			return
		case <-time.After(time.Millisecond):
		}
	}
}
