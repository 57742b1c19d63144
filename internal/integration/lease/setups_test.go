package lease_test

import (
	"context"
	"database/sql"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
)

// waitForRenewal waits until the database shows a later expiry for its only node.
func waitForRenewal(t *testing.T, observer *sql.DB) {
	t.Helper()
	until := func() time.Time {
		nodes, err := lease.Nodes(t.Context(), observer)
		must(t, err)
		return nodes[0].Until
	}
	before := until()
	eventually(t, "the lease is renewed", func() bool { return until().After(before) })
}

func TestPostgresSessionSettings(t *testing.T) {
	t.Parallel()
	each(t, postgresDrivers, func(t *testing.T, d database) {
		alter, only := "ALTER DATABASE "+d.name(t), lease.WithNodeRange(0, 0)
		d.exec(t, "CREATE SCHEMA transient", alter+" SET search_path = transient",
			alter+" SET default_transaction_isolation = serializable", alter+" SET timezone = 'Asia/Tokyo'")
		open(t, d.pool(t), only, lease.WithTTL(30*time.Second))
		d.exec(t, "DROP SCHEMA transient CASCADE", alter+" RESET search_path")
		refused(t, d.pool(t), lease.ErrNoFreeNode, "node 0 in", only)
	})
}

// A transaction pooler would hand whatever is left in the session to a stranger.
func TestPostgresSessionIsLeftClean(t *testing.T) {
	t.Parallel()
	each(t, postgresDrivers, func(t *testing.T, d database) {
		d.exec(t, "ALTER DATABASE "+d.name(t)+" SET synchronous_commit = off")
		db := d.pool(t)
		gen := open(t, db, lease.WithTTL(2*time.Second))
		waitForRenewal(t, d.pool(t))
		must(t, gen.Close(t.Context()))
		_, err := db.Exec(`DO $$ BEGIN
			ASSERT NOT EXISTS (SELECT FROM pg_prepared_statements), 'a prepared statement is left';
			ASSERT (SELECT setting = reset_val FROM pg_settings WHERE name = 'synchronous_commit'), 'a setting is left';
		END $$`)
		must(t, err)
	})
}

func TestMySQLSessionSettings(t *testing.T) {
	t.Parallel()
	each(t, []string{"mysql"}, func(t *testing.T, d database) {
		odd := d
		odd.dsn += "&autocommit=0&clientFoundRows=true&time_zone=%27%2B09:00%27&sql_mode=%27ANSI,NO_BACKSLASH_ESCAPES%27"
		only := lease.WithNodeRange(0, 0)
		open(t, odd.pool(t), only, lease.WithHolder(`back\slash`), lease.WithTTL(12*time.Second))
		refused(t, odd.pool(t), lease.ErrNoFreeNode, "node 0 in", only)
		waitForRenewal(t, d.pool(t))
	})
}

func TestPoolSizes(t *testing.T) {
	t.Parallel()
	each(t, allDrivers, func(t *testing.T, d database) {
		db := d.pool(t)
		db.SetMaxOpenConns(1)
		refused(t, db, lease.ErrUnsuitable, "SetMaxOpenConns(2)")
		db.SetMaxOpenConns(2)
		open(t, db, lease.WithTTL(2*time.Second))
		refused(t, db, lease.ErrUnsuitable, "SetMaxOpenConns(3)", lease.WithNamespace("second"))

		taken, err := db.Conn(t.Context()) // now the pool is exhausted
		must(t, err)
		waitForRenewal(t, d.pool(t))
		must(t, taken.Close())

		db.SetMaxOpenConns(1) // too late to refuse, and yet it must not deadlock
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		_, err = db.ExecContext(ctx, "SELECT 1")
		must(t, err)
		waitForRenewal(t, d.pool(t))
	})
}

// While the lease is disconnected, the application fills the pool with work that
// cannot finish without an ID.
func TestReconnectsThroughAFullPool(t *testing.T) {
	t.Parallel()
	each(t, serverDrivers, func(t *testing.T, d database) {
		via, link := d.proxied(t)
		db := via.pool(t)
		db.SetMaxOpenConns(2)
		gen := open(t, db, lease.WithTTL(2*time.Second))
		first, err := db.Conn(t.Context())
		must(t, err)
		defer first.Close()
		for taken := false; !taken; {
			link.set(reset)
			eventually(t, "renewal fails", func() bool { return gen.Stats().LeaseError != nil })
			link.set(up)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			if second, err := db.Conn(ctx); err == nil { // or else the lease was quicker
				taken = true
				defer second.Close()
			}
			cancel()
		}
		waitForRenewal(t, d.pool(t))
		eventually(t, "the pool has its limit back", func() bool { return db.Stats().MaxOpenConnections == 2 })
	})
}

// A server that has no connection to spare must not cost the lease the one that it has.
func TestKeepsItsConnectionWhenNoOtherIsToBeHad(t *testing.T) {
	t.Parallel()
	each(t, serverDrivers, func(t *testing.T, d database) {
		via, link := d.proxied(t)
		log, withLog := newLog()
		gen := open(t, via.pool(t), lease.WithTTL(12*time.Second), withLog)
		link.point("")
		eventually(t, "it has tried for another", func() bool { return strings.Contains(log.String(), "keeps its own") })
		waitForRenewal(t, d.pool(t))
		if s := gen.Stats(); s.LeaseFailures != 0 {
			t.Errorf("%+v", s)
		}
	})
}

// fillPool leaves n idle connections, on each of which statement has run.
func fillPool(t *testing.T, db *sql.DB, n int, statement string) {
	t.Helper()
	db.SetMaxIdleConns(n + 1)
	for range n {
		conn, err := db.Conn(t.Context())
		must(t, err)
		defer conn.Close()
		_, err = conn.ExecContext(t.Context(), statement)
		must(t, err)
	}
}

// waitForChanges waits until a lease with the least TTL has changed its connection twice.
func waitForChanges(t *testing.T, observer *sql.DB) {
	t.Helper()
	for began := time.Now(); time.Since(began) < 3*time.Second; {
		waitForRenewal(t, observer)
	}
}

// With a password that has expired, the connections that it has are all that an
// application gets.
func TestPoolThatCannotDialIsNotDrained(t *testing.T) {
	t.Parallel()
	each(t, serverDrivers, func(t *testing.T, d database) {
		via, link := d.proxied(t)
		db := via.pool(t)
		open(t, db, lease.WithTTL(time.Second))
		fillPool(t, db, 3, "SELECT 1")
		link.point("")
		waitForChanges(t, d.pool(t))
		if open := db.Stats().OpenConnections; open < 4 {
			t.Errorf("%d connections are left of 4", open)
		}
	})
}

func TestApplicationsUseDoesNotMoveTheLease(t *testing.T) {
	t.Parallel()
	each(t, []string{"mysql"}, func(t *testing.T, d database) {
		tenant := database{"mysql", testdb.MySQL(t)}
		db := d.pool(t)
		open(t, db, lease.WithTTL(time.Second))
		fillPool(t, db, 3, "USE "+tenant.name(t))
		waitForChanges(t, d.pool(t))
		if nodes, err := lease.Nodes(t.Context(), tenant.pool(t)); err != nil || len(nodes) > 0 {
			t.Errorf("the tenant's database has %v, %v", nodes, err)
		}
	})
}
