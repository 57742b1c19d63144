// Command replicas starts several copies of itself, which write to one table
// with leased nodes and no configuration:
//
//	go run ./examples/replicas
//
// It uses a temporary SQLite file, or the database in DATABASE_URL, where it
// leaves a table replica_events and the lease tables.
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

const replicas, batches, batchSize = 4, 25, 100

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	url := os.Getenv("DATABASE_URL")
	if url == "" {
		dir, err := os.MkdirTemp("", "replicas")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		url = "sqlite:" + filepath.Join(dir, "app.db") + "?_pragma=busy_timeout(30000)"
	}
	db, err := dsn.Open(url) // sql.Open, with the driver chosen by the URL
	if err != nil {
		return err
	}
	defer db.Close()

	if name := os.Getenv("SNOWKEY_REPLICA"); name != "" {
		return replica(ctx, db, name)
	}
	return supervise(ctx, db, url)
}

// replica is what each process of an application does.
func replica(ctx context.Context, db *sql.DB, name string) (err error) {
	// The holder's name is optional. It gets each replica its former node back.
	gen, err := lease.Open(ctx, db, lease.WithNamespace("replicas-example"), lease.WithHolder(name))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, gen.Close(ctx)) }()

	ids := make([]sqltype.ID, batchSize)
	for range batches {
		if err := gen.Fill(ctx, ids); err != nil {
			return err
		}
		// Digits need no quoting, and placeholders differ between databases.
		values := make([]string, len(ids))
		for i, id := range ids {
			values[i] = "(" + id.String() + ")"
		}
		if _, err := db.ExecContext(ctx, "INSERT INTO replica_events (id) VALUES "+strings.Join(values, ",")); err != nil {
			return err
		}
	}
	fmt.Printf("%s wrote %d rows on node %d\n", name, batches*batchSize, gen.Stats().Node)
	return nil
}

func supervise(ctx context.Context, db *sql.DB, url string) error {
	if _, err := db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS replica_events (id bigint PRIMARY KEY)"); err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	results := make(chan error)
	for i := range replicas {
		cmd := exec.CommandContext(ctx, self)
		cmd.Env = append(os.Environ(), "DATABASE_URL="+url, fmt.Sprint("SNOWKEY_REPLICA=replica-", i+1))
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		go func() { results <- cmd.Run() }()
	}
	for range replicas {
		err = errors.Join(err, <-results)
	}
	if err != nil {
		return err
	}

	var rows int
	if err := db.QueryRowContext(ctx, "SELECT count(*) FROM replica_events").Scan(&rows); err != nil {
		return err
	}
	fmt.Printf("the table has %d rows, and its primary key refused none\n", rows)
	return nil
}
