package mysqlmigrate_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// oneUser is the least that can migrate.
const oneUser = `CREATE TABLE users (id {key} PRIMARY KEY, name varchar(20) NOT NULL);
	INSERT INTO users VALUES ({key of 'ada'}, 'ada')`

func openLease(t *testing.T, pool *sql.DB, opts ...lease.Option) *core.Generator {
	t.Helper()
	gen, err := lease.Open(t.Context(), pool, opts...)
	check(t, err)
	t.Cleanup(func() { _ = gen.Close(context.Background()) })
	return gen
}

func nextID(t *testing.T, gen *core.Generator) sqltype.ID {
	t.Helper()
	id, err := gen.Next(t.Context())
	check(t, err)
	return id
}

func TestLeaseMarksOutliveARollback(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(oneUser))
	db.do(start)
	onlyNode := lease.WithNodeRange(7, 7)
	gen := openLease(t, openPool(t, db.newDSN()), onlyNode, lease.WithHolder("new"))
	last := nextID(t, gen)
	check(t, gen.Close(t.Context()))
	const row = "SELECT holder, mark FROM snowkey_lease_nodes WHERE node = 7 AND mark > 0"
	before := db.text(row)
	if before == "" {
		t.Fatal("the lease left no mark in the application's own database")
	}

	db.do(purge)
	db.want("SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = CONCAT(DATABASE(), '_bigint')", "0")
	db.want(row, before)
	db.do(start)
	db.newApp().want(row, before)
	if id := nextID(t, openLease(t, openPool(t, db.newDSN()), onlyNode)); id <= last {
		t.Errorf("the second attempt gave %d after %d", id, last)
	}
}

func TestLeaseIsSharedByBothDatabasesAndRenewsAcrossFinalize(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(oneUser))
	db.do(start)
	twoNodes, own := lease.WithNodeRange(0, 1), openPool(t, db.oldDSN())
	gen := openLease(t, openPool(t, db.newDSN()), twoNodes, lease.WithHolder("new"), lease.WithTTL(6*time.Second))
	openLease(t, own, twoNodes, lease.WithHolder("own"))
	db.want("SELECT holder FROM snowkey_lease_nodes WHERE node IN (0, 1) ORDER BY holder", "new, own")

	db.do(cutover, finalize)
	const expiry = "SELECT node, token, expires_ms FROM snowkey_lease_nodes WHERE holder = 'new'"
	const claim = "SELECT node, token FROM snowkey_lease_nodes WHERE holder = 'new'"
	held := db.text(claim)
	for before, began := db.text(expiry), time.Now(); db.text(expiry) == before; time.Sleep(20 * time.Millisecond) {
		if nextID(t, gen); time.Since(began) > 30*time.Second {
			t.Fatal("the lease was not renewed after finalize")
		}
	}
	db.want(claim, held)
	if _, err := lease.Open(t.Context(), own, twoNodes); !errors.Is(err, lease.ErrNoFreeNode) {
		t.Errorf("with both nodes held, a third process got %v", err)
	}
}
