package lease_test

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestFiftyStartAtOnceOnAnEmptyDatabase(t *testing.T) {
	var turn sync.Mutex // 200 at once could outlast Open's bound on a busy machine
	each(t, allDrivers, func(t *testing.T, d database) {
		turn.Lock()
		defer turn.Unlock()
		var nodes sync.Map
		var wg sync.WaitGroup
		for range 50 {
			db := d.pool(t)
			wg.Go(func() {
				// As many nodes as processes, so that they have to fight for them.
				gen, err := lease.Open(t.Context(), db, lease.WithNodeRange(100, 149))
				if err != nil {
					t.Error(err)
					return
				}
				t.Cleanup(func() { _ = gen.Close(context.Background()) })
				node := gen.Stats().Node
				if _, taken := nodes.LoadOrStore(node, true); taken || node < 100 || node > 149 {
					t.Errorf("node %d is taken twice, or out of range", node)
				}
			})
		}
		wg.Wait()
		refused(t, d.pool(t), lease.ErrNoFreeNode, `"default" has nodes 100 to 149`, lease.WithNodeRange(100, 149))
	})
}

func TestOnlyANamedHolderGetsItsNodeBack(t *testing.T) {
	t.Parallel()
	each(t, allDrivers, func(t *testing.T, d database) {
		db, named := d.pool(t), lease.WithHolder("web-1")
		first, second := open(t, db, named), open(t, db, named)
		node := first.Stats().Node
		if second.Stats().Node == node {
			t.Fatal("two processes of one name share a node")
		}
		must(t, first.Close(t.Context()))
		if got := open(t, db, named).Stats().Node; got != node {
			t.Errorf("got node %d, want %d again", got, node)
		}

		// Preferring a former node would give one node, and preferring unused ones all 20.
		// Chance gives either less than once in ten million runs.
		got := map[int]bool{}
		for range 20 {
			gen := open(t, db, lease.WithNamespace("unnamed"), lease.WithNodeRange(0, 19))
			got[gen.Stats().Node] = true
			must(t, gen.Close(t.Context()))
		}
		if len(got) == 1 || len(got) == 20 {
			t.Errorf("20 processes in turn used %d nodes", len(got))
		}
	})
}

func TestCloseFreesTheNodeAtOnce(t *testing.T) {
	t.Parallel()
	each(t, allDrivers, func(t *testing.T, d database) {
		db, only := d.pool(t), lease.WithNodeRange(7, 7)
		log, withLog := newLog()
		var last sqltype.ID
		// The later holders' clocks are behind, and each burst runs ahead.
		for _, offset := range []time.Duration{3 * time.Second, 0, -time.Second} {
			gen := open(t, db, only, clockOffBy(offset), withLog)
			ids := make([]sqltype.ID, 100_000)
			must(t, gen.Fill(t.Context(), ids))
			s := gen.Stats()
			if ids[0] <= last || !s.Leased || s.Node != 7 || s.LeaseRemaining <= 0 || s.LeaseRemaining > 66*time.Second {
				t.Fatalf("ID %d after %d, with %+v", ids[0], last, s)
			}
			last = ids[len(ids)-1]
			must(t, gen.Close(t.Context()))
			_, err := gen.Next(t.Context())
			wantError(t, err, core.ErrClosed, "closed")
			if issued := gen.Stats().Issued; issued != uint64(len(ids)) {
				t.Errorf("Stats counts %d IDs of %d", issued, len(ids))
			}
		}
		if strings.Count(log.String(), "node acquired") != 3 || strings.Count(log.String(), "node released") != 3 {
			t.Errorf("log:\n%s", log)
		}
		if inUse := db.Stats().InUse; inUse != 0 {
			t.Errorf("%d connections leaked", inUse)
		}
	})
}

func TestNamespacesAndListing(t *testing.T) {
	t.Parallel()
	each(t, allDrivers, func(t *testing.T, d database) {
		db := d.pool(t)
		if nodes, err := lease.Nodes(t.Context(), db); err != nil || len(nodes) != 0 {
			t.Fatalf("before any lease: %v, %v", nodes, err)
		}
		names := []string{
			"orders", "Orders", "orders ", `o'; DROP TABLE x; -- \ ? {now} $1`, "订单 🧾", strings.Repeat("é", 127),
		}
		for _, name := range names {
			open(t, db, lease.WithNamespace(name), lease.WithHolder(name), lease.WithNodeRange(3, 3))
		}
		must(t, open(t, db, lease.WithNodeRange(3, 3)).Close(t.Context()))

		nodes, err := lease.Nodes(t.Context(), db)
		must(t, err)
		got := map[string]lease.Node{}
		for _, n := range nodes {
			got[n.Namespace] = n
		}
		for _, name := range names {
			n := got[name]
			left := time.Until(n.Until)
			if n.Holder != name || n.Node != 3 || !n.Held || left > 61*time.Second || left < 0 {
				t.Errorf("%q: %+v", name, n)
			}
		}
		if host, _ := os.Hostname(); got["default"].Held || got["default"].Holder != host {
			t.Errorf("released: %+v", got["default"])
		}
	})
}

func TestLostNodeIsReplaced(t *testing.T) {
	t.Parallel()
	narrow, err := core.ParseLayout("epoch=2024-01-01,time=41,node=10,seq=1")
	must(t, err)
	each(t, allDrivers, func(t *testing.T, d database) {
		gen := open(t, d.pool(t), lease.WithTTL(2*time.Second), lease.WithNodeRange(0, 1), lease.WithLayout(narrow))
		must(t, gen.Fill(t.Context(), make([]sqltype.ID, 1900))) // leaves it ahead of the clock
		node, before := gen.Stats().Node, next(t, gen)
		d.exec(t, "UPDATE {lease}_nodes SET token = 'successor', version = version + 1, expires_ms = expires_ms + 3600000")
		eventually(t, "it has the other node", func() bool { return gen.Stats().Node == 1-node })
		if after := next(t, gen); after <= before || gen.Layout().Decode(after).Node != 1-node {
			t.Errorf("ID %d after %d", after, before)
		}
		if issued := gen.Stats().Issued; issued != 1902 {
			t.Errorf("Stats counts %d IDs of 1902 on the two nodes", issued)
		}
	})
}

func TestDeadHoldersNodeIsReclaimed(t *testing.T) {
	t.Parallel()
	each(t, allDrivers, func(t *testing.T, d database) {
		db, only := d.pool(t), lease.WithNodeRange(0, 0)
		dead := open(t, db, only, lease.WithTTL(2*time.Second))
		last := next(t, dead)
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		wantError(t, dead.Close(cancelled), context.Canceled, "node 0 may stay taken for up to 2s")
		eventually(t, "the lease has expired", func() bool {
			nodes, err := lease.Nodes(t.Context(), db)
			must(t, err)
			return !nodes[0].Held
		})
		if id := next(t, open(t, db, only)); id <= last {
			t.Errorf("ID %d after %d", id, last)
		}
	})
}

func TestDisagreementsAreRefused(t *testing.T) {
	t.Parallel()
	sonyflake, err := core.ParseLayout("sonyflake")
	must(t, err)
	each(t, allDrivers, func(t *testing.T, d database) {
		db := d.pool(t)
		open(t, db)
		refused(t, db, lease.ErrMismatch, "not "+sonyflake.String(), lease.WithLayout(sonyflake))
		refused(t, db, lease.ErrMismatch, "nodes 0 to 1021, not 0 to 9", lease.WithNodeRange(0, 9))
		refused(t, db, lease.ErrClockSkew, "ahead", clockOffBy(10*365*24*time.Hour))
		refused(t, db, lease.ErrClockSkew, "behind", clockOffBy(-time.Hour))
		if gen := open(t, db, lease.WithNamespace("sony"), lease.WithLayout(sonyflake)); gen.Layout() != sonyflake {
			t.Errorf("layout %v", gen.Layout())
		}

		d.exec(t, "UPDATE {lease}_format SET version = 2")
		refused(t, db, lease.ErrNewerFormat, "format 2")
		_, err := lease.Nodes(t.Context(), db)
		wantError(t, err, lease.ErrNewerFormat, "upgrade Snowkey")
	})
}

func TestBadSettingsAreRefused(t *testing.T) {
	db := database{"sqlite", ":memory:"}.pool(t)
	_, err := db.Exec("CREATE TABLE kept (n)")
	must(t, err)
	refused(t, db, lease.ErrUnsuitable, "in-memory")
	_, err = db.Exec("SELECT n FROM kept")
	must(t, err)

	layout := func(text string) lease.Option {
		l, err := core.ParseLayout(text)
		must(t, err)
		return lease.WithLayout(l)
	}
	refused(t, nil, lease.ErrUnsuitable, "nil")
	refused(t, db, core.ErrInvalidNode, "0 to 1021 can be leased", lease.WithNodeRange(0, 1022))
	refused(t, db, core.ErrInvalidNode, "first <= last", lease.WithNodeRange(5, 4))
	refused(t, db, core.ErrInvalidNode, "none to lease", layout("epoch=2024-01-01,time=41,node=1,seq=12"))
	refused(t, db, core.ErrLayoutEnded, "2024", layout("epoch=2024-01-01,time=20,node=10,seq=12"))
	refused(t, db, nil, "too short for ticks", layout("epoch=2024-01-01,tick=1m,time=30,node=10,seq=12"))
	refused(t, db, nil, "WithTTL(60ns)", lease.WithTTL(60))
	refused(t, db, nil, `WithNamespace("")`, lease.WithNamespace(""))
	refused(t, db, nil, "control characters", lease.WithHolder("a\x00b"))
}
