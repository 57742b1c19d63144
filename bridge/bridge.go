// Package bridge lets a service whose keys have become [opaque.ID] keep speaking
// the UUIDs that its clients, and its old build, already know:
//
//	b, err := bridge.Open(ctx, db)
//	err = http.ListenAndServe(addr, b.Wrap(router))
//
// A migration leaves each old UUID in its map, beside the row's ID.
// The bridge swaps that UUID for the sealed one in requests, and back in
// responses, so handlers see only sealed UUIDs. Rows that are not in the map go by
// their sealed UUIDs everywhere.
//
// IDs that travel in other ways, as in tokens, queues and gRPC, go through
// [Bridge.Parse] and [Bridge.Format].
package bridge

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/snowkey-go/snowkey/bridge/internal/pairs"
	"github.com/snowkey-go/snowkey/sqltype"
)

// ErrUnavailable matches the error from a lookup in the map that failed, so that
// the ID is not known either way. The error also matches its cause.
var ErrUnavailable = errors.New("bridge: snowkey.map could not be read")

// Bridge translates between old UUIDs and IDs. It is safe for concurrent use,
// and holds nothing that needs closing. Get one from [Open].
type Bridge struct {
	config
	pairs *pairs.Map

	oldUUIDs, failures atomic.Uint64
}

// Open returns a bridge over the map in db, which should be the primary: a replica
// may lack the newest pairs. The role needs to select from snowkey.map, and saves
// queries if it may select from snowkey.migration too. A database with no map, such
// as a new one for tests, has no old UUIDs until it gets one.
//
// On MySQL and MariaDB the tables are snowkey_map_by_uuid, snowkey_map_by_id and
// snowkey_migration, in the connection's database.
//
// The context bounds Open alone. Each lookup gives up after 5 seconds.
func Open(ctx context.Context, db *sql.DB, opts ...Option) (*Bridge, error) {
	if db == nil {
		return nil, errors.New("bridge: the *sql.DB is nil")
	}
	cfg, err := configure(opts)
	if err != nil {
		return nil, err
	}
	m, err := pairs.Open(ctx, db, cfg.cacheSize)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if m.MayBeHidden() {
		cfg.log.WarnContext(ctx, "bridge: the account has rights only on single tables, so it cannot see "+
			"whether there is a map; if this database has been migrated, grant it SELECT on "+
			"snowkey_map_by_uuid, snowkey_map_by_id and snowkey_migration")
	}
	return &Bridge{config: cfg, pairs: m}, nil
}

// Stats is a snapshot of a bridge, for metrics.
type Stats struct {
	// OldUUIDs counts the old UUIDs that have come in, through Wrap, Parse or
	// Resolve. Once it stops growing, the bridge can go.
	OldUUIDs uint64
	Queries  uint64 // lookups that went to the database
	Failures uint64 // lookups that failed
	Cached   int    // pairs in the cache
}

// Stats returns the bridge's counters.
func (b *Bridge) Stats() Stats {
	return Stats{
		OldUUIDs: b.oldUUIDs.Load(),
		Queries:  b.pairs.Queries(),
		Failures: b.failures.Load(),
		Cached:   b.pairs.Cached(),
	}
}

// idsOf returns the ID of each old UUID, or 0 if it is none. The UUIDs are
// hyphenated and in lower case.
func (b *Bridge) idsOf(ctx context.Context, uuids []string) ([]sqltype.ID, error) {
	ids, err := b.pairs.IDs(ctx, uuids)
	if err != nil {
		return nil, b.failed(err)
	}
	for _, id := range ids {
		if id != 0 {
			b.oldUUIDs.Add(1)
		}
	}
	return ids, nil
}

// oldUUIDsOf returns the old UUID to give out for each ID, or "" for the sealed one.
func (b *Bridge) oldUUIDsOf(ctx context.Context, ids []sqltype.ID) ([]string, error) {
	if b.sealedOutput {
		return make([]string, len(ids)), nil
	}
	uuids, err := b.pairs.UUIDs(ctx, ids)
	if err != nil {
		return nil, b.failed(err)
	}
	return uuids, nil
}

func (b *Bridge) failed(err error) error {
	b.failures.Add(1)
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
