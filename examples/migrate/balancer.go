package main

import (
	"context"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/snowkey-go/snowkey/examples/migrate/token"
)

// A build is one version of the service.
type build struct {
	name       string
	searchPath string
	start      func(context.Context, *gorm.DB, token.Signer) (http.Handler, error)
	served     atomic.Int64

	// These are set while it is deployed.
	handler http.Handler
	stop    context.CancelFunc
}

// connect opens a pool with a search path. A real service would put it in its DSN.
func connect(dsn, searchPath string) (*gorm.DB, error) {
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["search_path"] = searchPath
	pool := stdlib.OpenDB(*config)
	pool.SetMaxIdleConns(2 * clients)
	return gorm.Open(postgres.New(postgres.Config{Conn: pool}), &gorm.Config{Logger: logger.Discard})
}

// buildHeader lets an audit ask for one build by name.
const buildHeader = "X-Build"

// A balancer is the service's one address. It sends each request to any deployed build.
type balancer struct {
	dsn    string
	tokens token.Signer

	mu       sync.RWMutex // a request holds it for reading, so that a build drains before it stops
	deployed []*build
}

func (lb *balancer) deploy(ctx context.Context, b *build) error {
	db, err := connect(lb.dsn, b.searchPath)
	if err != nil {
		return err
	}
	ctx, b.stop = context.WithCancel(ctx)
	if b.handler, err = b.start(ctx, db, lb.tokens); err != nil {
		return err
	}
	lb.mu.Lock()
	defer lb.mu.Unlock()
	lb.deployed = append(lb.deployed, b)
	return nil
}

func (lb *balancer) withdraw(b *build) error {
	lb.mu.Lock()
	defer lb.mu.Unlock()
	lb.deployed = slices.DeleteFunc(lb.deployed, func(other *build) bool { return other == b })
	b.stop()
	return nil
}

func (lb *balancer) names() (names []string) {
	lb.mu.RLock()
	defer lb.mu.RUnlock()
	for _, b := range lb.deployed {
		names = append(names, b.name)
	}
	return names
}

func (lb *balancer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	lb.mu.RLock()
	defer lb.mu.RUnlock()
	i := slices.IndexFunc(lb.deployed, func(b *build) bool { return b.name == r.Header.Get(buildHeader) })
	if i < 0 {
		i = rand.IntN(len(lb.deployed))
	}
	lb.deployed[i].served.Add(1)
	lb.deployed[i].handler.ServeHTTP(w, r)
}
