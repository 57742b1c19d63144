// Package pool takes connections from an application's *sql.DB even when it is
// full. It may be full of work that waits for that very connection: transactions
// that need IDs from a lease, or handlers that write through the bridge.
package pool

import (
	"context"
	"database/sql"
	"sync"
	"sync/atomic"
	"time"
)

// pools holds the pools that have members.
var (
	poolsMu sync.Mutex
	pools   = map[*sql.DB]*Pool{}
)

// A Pool is the application's *sql.DB as all of its members see it. They share
// one, so that none takes a limit that another has raised for the application's.
type Pool struct {
	db      *sql.DB
	members atomic.Int32 // changed only under poolsMu
	keepers atomic.Int32 // the members that keep a connection for good
	limitMu sync.Mutex   // held while the limit is not the application's own
}

// Queue returns a pool that nobody has joined, whose Connect just waits its turn.
func Queue(db *sql.DB) *Pool { return &Pool{db: db} }

// Keep joins db's pool as a member that keeps one connection until it calls Release.
func Keep(db *sql.DB) *Pool {
	p := join(db)
	p.keepers.Add(1)
	return p
}

// Release undoes Keep.
func (p *Pool) Release() {
	p.keepers.Add(-1)
	p.leave()
}

func join(db *sql.DB) *Pool {
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if pools[db] == nil {
		pools[db] = &Pool{db: db}
	}
	pools[db].members.Add(1)
	return pools[db]
}

func (p *Pool) leave() {
	p.limitMu.Lock() // a successor must not take a raised limit for the application's
	defer p.limitMu.Unlock()
	poolsMu.Lock()
	defer poolsMu.Unlock()
	if p.members.Add(-1) == 0 {
		delete(pools, p.db)
	}
}

// Size returns the pool's limit, and the least that leaves the application a connection.
func (p *Pool) Size() (limit, needed int, enough bool) {
	p.limitMu.Lock()
	defer p.limitMu.Unlock()
	limit, needed = p.db.Stats().MaxOpenConnections, int(p.keepers.Load())+1
	return limit, needed, limit == 0 || limit >= needed
}

// HasIdle reports whether a connection can be had without a dial or a wait.
func (p *Pool) HasIdle() bool { return p.db.Stats().Idle > 0 }

// sparePerMember bounds the connections beyond the limit: the member's own, and one
// that the application got to first or on which a driver still hangs.
const sparePerMember = 2

// Connect takes a connection. database/sql has no way to jump its queue, so in a
// full pool Connect raises the limit to make a place.
func (p *Pool) Connect(ctx context.Context) (*sql.Conn, error) {
	p.limitMu.Lock()
	stats := p.db.Stats()
	limit, raised := stats.MaxOpenConnections, stats.OpenConnections+1
	if limit == 0 || stats.InUse < limit || raised-limit > sparePerMember*int(p.members.Load()) {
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
func (p *Pool) awaitPlaceTaken(open int, returned <-chan struct{}) {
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
