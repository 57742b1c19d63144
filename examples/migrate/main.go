// Migrate takes an HTTP service from UUID keys to Snowflake keys, through every phase and a
// rollback, while its clients keep calling. Package before is the old build, and after the new.
//
// It works in a new database, which it drops at the end: on the PostgreSQL server in
// $DATABASE_URL, or else on a throwaway one from Docker or from the binaries on this machine.
package main

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"slices"

	"github.com/snowkey-go/snowkey/examples/migrate/after"
	"github.com/snowkey-go/snowkey/examples/migrate/before"
	"github.com/snowkey-go/snowkey/examples/migrate/token"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

func main() {
	dsn, remove, err := testdb.ScratchPostgres("DATABASE_URL")
	if err == nil {
		err = errors.Join(run(context.Background(), dsn, os.Stdout), remove())
	}
	if err != nil {
		log.Fatal(err)
	}
}

type step struct {
	name string
	do   func(context.Context) error
}

// runbook lists the steps: as far as the cutover, back again, and then to the end.
func runbook(m *migrate.Migrator, lb *balancer, oldBuild, newBuild *build) []step {
	toCutover := []step{
		{"snowkey migrate prepare", m.Prepare},
		{"snowkey migrate start", m.Start},
		{"deploy the new build", func(ctx context.Context) error { return lb.deploy(ctx, newBuild) }},
		{"snowkey migrate cutover", m.Cutover},
	}
	back := []step{
		{"withdraw the new build", func(context.Context) error { return lb.withdraw(newBuild) }},
		{"snowkey migrate rollback", m.Rollback},
	}
	toEnd := []step{
		{"withdraw the old build", func(context.Context) error { return lb.withdraw(oldBuild) }},
		{"snowkey migrate finalize", m.Finalize},
	}
	return slices.Concat(toCutover, back, toCutover, toEnd)
}

func run(ctx context.Context, dsn string, out io.Writer) error {
	ctx, stopBuilds := context.WithCancel(ctx)
	defer stopBuilds()
	// Until a schema of views exists, a search path falls through to the tables.
	oldBuild := &build{name: "old", searchPath: "public_uuid,public", start: before.New}
	newBuild := &build{name: "new", searchPath: "public_bigint,public", start: after.New}
	lb := &balancer{dsn: dsn, tokens: token.Signer(rand.Text())}
	m, err := migrate.New(dsn, migrate.Options{})
	if err != nil {
		return err
	}
	if err := errors.Join(createTables(dsn), makeKey(), lb.deploy(ctx, oldBuild)); err != nil {
		return err
	}
	customers := &crowd{server: httptest.NewServer(lb)}
	defer customers.server.Close()

	err = customers.during(ctx, func() error {
		for _, step := range runbook(m, lb, oldBuild, newBuild) {
			if err := step.do(ctx); err != nil {
				return fmt.Errorf("%s: %w", step.name, err)
			}
			if err := customers.audit(lb.names()); err != nil {
				return fmt.Errorf("after %s: %w", step.name, err)
			}
			fmt.Fprintf(out, "%-26s requests so far: %5d old, %5d new\n",
				step.name, oldBuild.served.Load(), newBuild.served.Load())
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "\nNo request failed. "+
		"After each step, every link kept so far gave the same bytes on each build.\n"+
		"There are %d of them now.\n", len(customers.kept()))
	return err
}

func createTables(dsn string) error {
	db, err := connect(dsn, "public")
	if err != nil {
		return err
	}
	return db.AutoMigrate(&before.Customer{}, &before.Order{})
}

// makeKey does what a team does once, with `snowkey keygen` and its store of secrets.
func makeKey() error {
	var key [32]byte
	_, _ = rand.Read(key[:]) // never fails
	return os.Setenv("SNOWKEY_KEYS", hex.EncodeToString(key[:]))
}
