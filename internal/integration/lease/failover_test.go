package lease_test

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// A cluster is a real primary and standby. The application's role may not run
// DDL, and reaches whichever server its name points to.
type cluster struct {
	testdb.Pair
	old, new database // as a superuser
	app      database
	name     *proxy // stands for DNS: pointing it elsewhere ends no connection
}

func eachCluster(t *testing.T, test func(*testing.T, *cluster)) {
	t.Parallel()
	for driver, start := range map[string]func(testing.TB) testdb.Pair{
		"pgx": testdb.StartPostgresPair, "mysql": testdb.StartMySQLPair,
	} {
		t.Run(driver, func(t *testing.T) {
			t.Parallel()
			c := &cluster{Pair: start(t)}
			database{driver, c.Primary.DSN()}.exec(t, "CREATE DATABASE shop")
			inShop := func(_, _, _, name *string) { *name = "shop" }
			c.old = database{driver, c.Primary.DSN()}.edited(t, inShop)
			c.new = database{driver, c.Standby.DSN()}.edited(t, inShop)
			app := c.old.createRole(t, "app")
			c.old.installFor(t, "app")
			c.app, c.name = app.proxied(t)
			test(t, c)
		})
	}
}

// switchOver promotes the standby, and points the name at it.
func (c *cluster) switchOver(t *testing.T) {
	c.Promote()
	c.name.point(c.new.address(t))
}

func (c *cluster) makeOldReadOnly(t *testing.T) {
	if c.old.driver == "mysql" {
		c.old.exec(t, "SET GLOBAL read_only = ON")
	} else {
		c.old.exec(t, "ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()")
	}
}

var oneNode = lease.WithNodeRange(0, 0)

// windowEnd returns the time after which a generator can issue nothing more
// without the database. No timing is needed to show that others start above it.
func windowEnd(gen *core.Generator) time.Time {
	s := gen.Stats()
	return time.Now().Add(s.LeaseRemaining)
}

func timeOf(id sqltype.ID) time.Time { return core.Layout{}.Decode(id).Time }

func wantAbove(t *testing.T, who string, id sqltype.ID, forgotten time.Time) {
	t.Helper()
	if !timeOf(id).After(forgotten) {
		t.Errorf("%s issued an ID of %v, and a forgotten window reaches to %v", who, timeOf(id), forgotten.UTC())
	}
}

func TestNoDuplicateAfterALaggingStandbyIsPromoted(t *testing.T) {
	eachCluster(t, func(t *testing.T, c *cluster) {
		// Each case is a namespace of one node, and says what the standby has heard of it.
		in := func(namespace string, opts ...lease.Option) *core.Generator {
			return open(t, c.app.pool(t), append(opts, oneNode, lease.WithNamespace(namespace))...)
		}
		must(t, in("all but the claim").Close(t.Context()))
		must(t, in("a long TTL", lease.WithTTL(time.Hour)).Close(t.Context()))
		first := map[string]*core.Generator{"all but the renewals": in("all but the renewals")}
		c.old.exec(t, "UPDATE {lease}_nodes SET expires_ms = 1, mark = 1 WHERE node = 0") // as if long ago
		c.Lag()
		first["nothing"], first["all but the claim"] = in("nothing"), in("all but the claim")
		first["a long TTL"] = in("a long TTL", lease.WithTTL(time.Hour))
		if ahead := time.Until(timeOf(next(t, first["nothing"]))); ahead > time.Second {
			t.Errorf("with no failover yet, IDs are %v ahead", ahead)
		}
		// The first processes go on with what they have, and hear nothing more.
		c.Primary.Crash()
		c.Promote()
		c.app = c.app.edited(t, func(address, _, _, _ *string) { *address = c.new.address(t) })

		for namespace, forgotten := range first {
			// Neither a wait for the lease nor the rollback policy may hold up its first ID.
			second := in(namespace, lease.WithMaxWait(0), lease.WithGenerator(core.WithRollbackError()))
			wantAbove(t, namespace, next(t, second), windowEnd(forgotten))
			if left := second.Stats().LeaseRemaining; left < 50*time.Second {
				t.Errorf("%s: a health check would see only %v left", namespace, left)
			}
			seen := map[sqltype.ID]bool{}
			for range 100 {
				seen[next(t, forgotten)], seen[next(t, second)] = true, true
				time.Sleep(time.Millisecond)
			}
			if len(seen) != 200 {
				t.Errorf("%s: %d distinct IDs of 200", namespace, len(seen))
			}

			// A restart in the next minute finds its one node ahead of the clock.
			last := next(t, second)
			must(t, second.Close(t.Context()))
			third := in(namespace)
			burst := make([]sqltype.ID, 300_000) // more than a first window above a fence holds
			if must(t, third.Fill(t.Context(), burst)); burst[0] <= last {
				t.Errorf("%s: ID %d after %d", namespace, burst[0], last)
			}
		}
	})
}

// holders counts the leases in force on a server.
func holders(t *testing.T, observer *sql.DB) (n int) {
	nodes, err := lease.Nodes(t.Context(), observer)
	must(t, err)
	for _, node := range nodes {
		if node.Held {
			n++
		}
	}
	return n
}

func TestLeaseFollowsTheApplication(t *testing.T) {
	t.Parallel()
	for state, leave := range map[string]func(*testing.T, *cluster){
		"down":      func(_ *testing.T, c *cluster) { c.Primary.Crash() },
		"read-only": func(t *testing.T, c *cluster) { c.makeOldReadOnly(t) },
		"writable":  func(*testing.T, *cluster) {},
	} {
		t.Run(state, func(t *testing.T) {
			eachCluster(t, func(t *testing.T, c *cluster) {
				ttl := lease.WithTTL(6 * time.Second)
				remembered := open(t, c.app.pool(t), ttl, oneNode, lease.WithNamespace("remembered"))
				c.Lag()
				forgotten := open(t, c.app.pool(t), ttl, oneNode, lease.WithNamespace("forgotten"))
				granted := windowEnd(forgotten)
				c.switchOver(t)
				leave(t, c)

				for _, gen := range []*core.Generator{remembered, forgotten} {
					eventually(t, "it is above the fence", func() bool {
						id, _ := gen.Next(t.Context())
						return time.Until(timeOf(id)) > 30*time.Second
					})
					wantAbove(t, "a holder that moved", next(t, gen), granted)
				}
				observer := c.new.pool(t)
				eventually(t, "both hold their nodes on the new primary", func() bool { return holders(t, observer) == 2 })
				waitForRenewal(t, observer)
			})
		})
	}
}

// After a switch by DNS a pool holds connections to both servers for a while.
func TestLeaseDoesNotGoBackToAFormerPrimary(t *testing.T) {
	eachCluster(t, func(t *testing.T, c *cluster) {
		c.Lag()
		log, withLog := newLog()
		first := open(t, c.app.pool(t), oneNode, lease.WithTTL(12*time.Second), withLog)
		c.switchOver(t)
		second := open(t, c.new.pool(t), oneNode)
		eventually(t, "the first finds its node taken", func() bool {
			return errors.Is(first.Stats().LeaseError, lease.ErrNoFreeNode)
		})

		c.old.exec(t, "UPDATE {lease}_nodes SET expires_ms = 1 WHERE node = 0")
		c.name.point(c.old.address(t))
		eventually(t, "it refuses the former primary", func() bool {
			if first.Stats().Node >= 0 {
				t.Fatal("it took the node that the second holds on the new primary")
			}
			return strings.Contains(log.String(), "former primary")
		})

		// If the name stays there, the team has gone back, and that is a failover too.
		granted := windowEnd(second)
		eventually(t, "it holds the node again", func() bool { return first.Stats().Node == 0 })
		wantAbove(t, "a holder that went back", next(t, first), granted)
	})
}

func TestManyStaleConnectionsAreNoWayBack(t *testing.T) {
	eachCluster(t, func(t *testing.T, c *cluster) {
		c.Lag()
		must(t, open(t, c.old.pool(t)).Close(t.Context()))
		db := c.app.pool(t)
		db.SetMaxIdleConns(50)
		var stale []*sql.Conn
		for range 40 {
			conn, err := db.Conn(t.Context())
			must(t, err)
			stale = append(stale, conn)
		}
		c.switchOver(t)
		// The lease has half a TTL to end them all, which must be enough on a slow machine too.
		open(t, db, lease.WithTTL(24*time.Second))
		for _, conn := range stale {
			must(t, conn.Close())
		}
		eventually(t, "the stale connections are gone", func() bool { return db.Stats().OpenConnections <= 2 })
		waitForRenewal(t, c.new.pool(t))
		if n := holders(t, c.old.pool(t)); n != 0 {
			t.Errorf("the former primary has %d holders", n)
		}
	})
}

func TestTablesThatTheStandbyNeverHad(t *testing.T) {
	eachCluster(t, func(t *testing.T, c *cluster) {
		c.old.exec(t, "DROP TABLE {lease}_nodes, {lease}_namespaces, {lease}_format")
		c.Lag()
		owner, name := c.old.proxied(t)
		gen := open(t, owner.pool(t), lease.WithTTL(6*time.Second))
		c.Primary.Crash()
		c.Promote()
		name.point(c.new.address(t))
		observer := c.new.pool(t)
		eventually(t, "it has made them again", func() bool { return holders(t, observer) == 1 })
		eventually(t, "it is healthy", func() bool { return gen.Stats().LeaseError == nil })
	})
}

func TestStandbyIsRefusedAndCanBeListed(t *testing.T) {
	eachCluster(t, func(t *testing.T, c *cluster) {
		open(t, c.app.pool(t))
		c.Lag()
		c.name.point(c.new.address(t))
		if n := holders(t, c.app.pool(t)); n != 1 {
			t.Errorf("the standby lists %d holders", n)
		}
		refused(t, c.app.pool(t), nil, "read-only")
	})
}

func TestServerThatHidesItsIdentity(t *testing.T) {
	t.Parallel()
	each(t, postgresDrivers, func(t *testing.T, d database) {
		role := d.name(t)
		app := d.createRole(t, role)
		t.Cleanup(func() { d.dropRole(t, role) })
		d.installFor(t, role)
		d.exec(t, "REVOKE EXECUTE ON FUNCTION pg_control_system() FROM PUBLIC")
		must(t, open(t, d.pool(t)).Close(t.Context()))
		fence := time.Now().Add(time.Minute)
		_, err := d.pool(t).Exec("UPDATE snowkey.lease_nodes SET expires_ms = $1 WHERE node = -1", fence.UnixMilli())
		must(t, err)

		log, withLog := newLog()
		gen := open(t, app.pool(t), withLog)
		wantAbove(t, "a holder that only reads the fence", next(t, gen), fence)
		must(t, gen.Close(context.Background()))
		if !strings.Contains(log.String(), "failover would go unnoticed") {
			t.Errorf("log:\n%s", log)
		}
	})
}
