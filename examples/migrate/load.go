package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

// deployment is one version of the application, with its own connections and a stream of customers.
type deployment struct {
	db       *gorm.DB
	sold     atomic.Int64
	stopping atomic.Bool
	running  sync.WaitGroup
	err      error
}

// deploy connects with a search path. A real application would put it in its DSN.
func deploy(dsn, searchPath string) (*deployment, error) {
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		return nil, err
	}
	config.RuntimeParams["search_path"] = searchPath
	db, err := gorm.Open(postgres.New(postgres.Config{Conn: stdlib.OpenDB(*config)}), &gorm.Config{Logger: logger.Discard})
	return &deployment{db: db}, err
}

// serve keeps buying until stop, or until a purchase fails.
func (d *deployment) serve(name string, buy func(*gorm.DB, string) error) {
	d.running.Go(func() {
		for d.err == nil && !d.stopping.Load() {
			if d.err = buy(d.db, fmt.Sprint(name, " ", d.sold.Load())); d.err == nil {
				d.sold.Add(1)
			}
			time.Sleep(2 * time.Millisecond)
		}
	})
}

func (d *deployment) stop() error {
	d.stopping.Store(true)
	d.running.Wait()
	return d.err
}
