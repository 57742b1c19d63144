// Package pairs reads the map, in which a migration pairs each old UUID with
// an ID. A pair never changes, so it can be cached. A missing pair cannot be: any
// write may add it until the migration is finalized.
package pairs

import (
	"context"
	"database/sql"
	"sync"
	"sync/atomic"
	"time"

	"github.com/snowkey-go/snowkey/internal/pool"
	"github.com/snowkey-go/snowkey/sqltype"
)

const (
	// timeout bounds a lookup, with its wait for a connection.
	timeout = 5 * time.Second
	// trust is how long the map's state is believed. A later migration can add to
	// a finalized map, and a purged one can be made anew with other pairs.
	trust = 5 * time.Second
)

// A Map is safe for concurrent use.
type Map struct {
	connections *pool.Borrower
	source      source // nil for a database that cannot have a map
	queries     atomic.Uint64

	mu    sync.RWMutex
	state state
	cache cache
}

// A state is what one query has seen of the map as a whole.
type state struct {
	version   int64      // changes when pairs may have gone; 0 if that is unknown, or there is no map
	finalized bool       // no write can add a pair
	highest   sqltype.ID // the highest ID in it
	access    access
	asOf      time.Time
}

func (s state) trusted() bool { return s.version != 0 && time.Since(s.asOf) < trust }

// Open checks that the map, if there is one, can be read.
func Open(ctx context.Context, db *sql.DB, cacheSize int) (*Map, error) {
	m := &Map{connections: pool.NewBorrower(db), cache: newCache(cacheSize)}
	var err error
	if m.source, err = detect(ctx, m.connections); err != nil || m.source == nil {
		return m, err
	}
	_, err = m.fetch(ctx, wanted{})
	return m, err
}

// MayBeHidden reports whether no map was found, by an account that would not see one.
func (m *Map) MayBeHidden() bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.state.access.blind
}

// IDs returns the ID of each UUID, or 0 if it has none. The UUIDs are hyphenated
// and in lower case.
func (m *Map) IDs(ctx context.Context, uuids []string) ([]sqltype.ID, error) {
	ids := make([]sqltype.ID, len(uuids))
	if m.source == nil || len(uuids) == 0 {
		return ids, nil
	}
	var missing []string
	m.mu.RLock()
	trusted := m.state.trusted()
	for i, uuid := range uuids {
		if trusted {
			ids[i] = m.cache.ids[uuid]
		}
		if ids[i] == 0 {
			missing = append(missing, uuid)
		}
	}
	m.mu.RUnlock()
	if len(missing) == 0 {
		return ids, nil
	}
	found, err := m.fetch(ctx, wanted{uuids: missing})
	if err != nil {
		return nil, err
	}
	fillBlanks(ids, uuids, found.ids)
	return ids, nil
}

// UUIDs returns the UUID of each ID, spelt as its key was, or "" if it has none.
func (m *Map) UUIDs(ctx context.Context, ids []sqltype.ID) ([]string, error) {
	uuids := make([]string, len(ids))
	if m.source == nil || len(ids) == 0 {
		return uuids, nil
	}
	var missing []string
	m.mu.RLock()
	trusted := m.state.trusted()
	for i, id := range ids {
		if trusted {
			uuids[i] = m.cache.uuids[id]
		}
		tooNew := trusted && m.state.finalized && id > m.state.highest
		if uuids[i] == "" && id > 0 && !tooNew {
			missing = append(missing, id.String())
		}
	}
	m.mu.RUnlock()
	if len(missing) == 0 {
		return uuids, nil
	}
	found, err := m.fetch(ctx, wanted{ids: missing})
	if err != nil {
		return nil, err
	}
	fillBlanks(uuids, ids, found.uuids)
	return uuids, nil
}

func fillBlanks[K, V comparable](values []V, keys []K, found map[K]V) {
	var blank V
	for i, key := range keys {
		if values[i] == blank {
			values[i] = found[key]
		}
	}
}

// remember keeps what a query has found, unless a later one has seen another map.
func (m *Map) remember(seen state, found cache) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if seen.asOf.After(m.state.asOf) {
		if seen.version != m.state.version {
			m.cache = newCache(m.cache.size)
		}
		m.state = seen
	}
	if seen.version == m.state.version {
		for id, uuid := range found.uuids {
			m.cache.add(id, uuid)
		}
	}
}

// Queries counts the lookups that have gone to the database.
func (m *Map) Queries() uint64 { return m.queries.Load() }

// Cached returns how many pairs are in the cache.
func (m *Map) Cached() int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.cache.uuids)
}
