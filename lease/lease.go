package lease

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/engine"
	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// callTimeout bounds Open and Nodes when their context does not.
const callTimeout = 30 * time.Second

var errNilDB = fmt.Errorf("%w: it is nil", ErrUnsuitable)

// Open leases a node in db, and returns a generator that keeps the lease until
// it is closed. It creates its tables on first use. The context bounds Open
// alone, which gives up after 30 seconds in any case.
//
// The generator keeps one of db's connections to itself, so that a busy pool
// cannot hold up a renewal. It changes that for another at each renewal, and so
// follows the application to a new primary. If the pool is full then, it raises
// the pool's limit for a moment.
func Open(ctx context.Context, db *sql.DB, opts ...Option) (*core.Generator, error) {
	if db == nil {
		return nil, errNilDB
	}
	cfg, err := configure(opts)
	if err != nil {
		return nil, err
	}
	h := &holder{config: cfg}
	h.log = h.log.With("namespace", cfg.namespace, "holder", cfg.holder)
	keeper := newKeeper(h)
	e, window, err := engine.NewLeased(cfg.generator, keeper, cfg.runAhead)
	if err != nil {
		return nil, err
	}
	h.window, h.store = window, store.New(db)

	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if err = h.store.CheckPool(); err == nil {
		err = h.acquire(ctx)
	}
	if err != nil {
		_ = h.release(ctx) // a claim that may have gone through expires anyway
		return nil, err
	}
	if h.store.MissesFailovers() {
		h.log.Warn("snowkey: the server refuses pg_control_system, pg_current_wal_lsn or pg_walfile_name, " +
			"so an asynchronous failover would go unnoticed and could repeat IDs")
	}
	keeper.start()
	return (*core.Generator)(e), nil
}

// Node is the state of one node that has been leased at some time.
type Node struct {
	Namespace string
	Node      int
	Holder    string    // the present holder, or else the last one
	Held      bool      // the lease is in force, by the database's clock
	Until     time.Time // when the lease expires, or when it ended; in UTC
}

// Nodes lists the nodes of every namespace in db, in order of namespace and
// node. It writes nothing, and finds none if db has no lease tables.
func Nodes(ctx context.Context, db *sql.DB) ([]Node, error) {
	if db == nil {
		return nil, errNilDB
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	rows, err := store.All(ctx, db)
	if err != nil {
		return nil, during("listing nodes", err)
	}
	var nodes []Node
	for _, r := range rows {
		if r.Version > 0 { // or else its first claim has not landed
			nodes = append(nodes, Node{r.Namespace, r.Node, r.Holder, r.Held(), time.UnixMilli(r.ExpiresMS).UTC()})
		}
	}
	return nodes, nil
}

// Schema returns the SQL that creates the lease tables on "postgres", "mysql"
// (also MariaDB) or "sqlite". Once it has been run, [Open] needs only to select,
// insert and update rows. Running it again does no harm.
func Schema(dialect string) (string, error) {
	schema, ok := store.Schema(dialect)
	if !ok {
		return "", fmt.Errorf("lease: unknown dialect %.40q; want postgres, mysql or sqlite", dialect)
	}
	return schema, nil
}
