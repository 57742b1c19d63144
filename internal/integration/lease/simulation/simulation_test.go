// Package simulation_test runs lease.Open, its goroutines and its SQL on SQLite,
// in virtual time, among seeded faults. Go's scheduler still orders goroutines
// that wake together, so to see a failure again run its seed several times:
//
//	go test -first-seed 17 -seeds 1 -count 20
package simulation_test

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"sync"
	"testing"
	"testing/cryptotest"
	"testing/synctest"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

var (
	seeds     = flag.Int("seeds", 200, "how many seeds to simulate")
	firstSeed = flag.Int("first-seed", 1, "the first seed")
)

const (
	// Two IDs a tick make it easy to run ahead, and to collide.
	layoutText = "epoch=1999-12-31,tick=20ms,time=40,node=2,seq=1"
	ttl        = 1500 * time.Millisecond
	maxSkew    = time.Second
	duration   = 10 * time.Second
	hosts      = 3 // for two nodes
)

func TestSimulation(t *testing.T) { simulate(t, *seeds, (*world).moveClock) }

// The fence trusts the database's clock, so here that is right.
func TestSimulationWithLostCommits(t *testing.T) { simulate(t, (*seeds+1)/2, (*world).loseCommits) }

// simulate runs worlds in which the database now and then has the given fault.
func simulate(t *testing.T, seeds int, databaseFault func(*world)) {
	layout, err := core.ParseLayout(layoutText)
	if err != nil {
		t.Fatal(err)
	}
	var ran, ids, claims int
	for seed := *firstSeed; seed < *firstSeed+seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			cryptotest.SetGlobalRandom(t, uint64(seed))
			synctest.Test(t, func(t *testing.T) {
				w := &world{t: t, layout: layout, ttl: ttl, dice: dice{seed: uint64(seed)}, issued: map[sqltype.ID]bool{}}
				w.run(databaseFault)
				ran, ids, claims = ran+1, ids+len(w.issued), claims+w.claims
			})
		})
	}
	t.Logf("%d IDs, %d claims", ids, claims)
	if ran >= 20 && (ids < 100*ran || claims < 3*ran) {
		t.Error("too little happened for the run to mean anything")
	}
}

// A world is one seed's database and hosts, and the judge of what they issue.
type world struct {
	t      *testing.T
	layout core.Layout
	ttl    time.Duration
	tasks  sync.WaitGroup
	dice
	db database

	mu        sync.Mutex
	issued    map[sqltype.ID]bool
	highest   [2]int64 // the highest tick issued on each node
	marks     [2]int64 // the mark stored for each node
	forgotten [2]int64 // the highest mark that each node had on a former primary
	fence     time.Time
	claims    int
	failures  map[string]bool
}

func (w *world) run(databaseFault func(*world)) {
	w.db.open(w.t)
	defer w.db.close()
	ctx, cancel := context.WithTimeout(w.t.Context(), duration)
	defer cancel()
	for i := range hosts {
		w.tasks.Go(func() {
			for time.Sleep(w.upTo(time.Second)); ctx.Err() == nil; time.Sleep(w.upTo(400 * time.Millisecond)) {
				w.live(ctx, fmt.Sprint("host", i%2))
			}
		})
	}
	w.tasks.Go(func() {
		for ctx.Err() == nil {
			if time.Sleep(w.upTo(time.Second)); w.chance(0.65) {
				w.expire()
			}
		}
	})
	w.tasks.Go(func() {
		for ctx.Err() == nil {
			databaseFault(w)
		}
	})
	w.tasks.Wait()

	// Whatever happened, the nodes must come back into use.
	w.calm.Store(true)
	w.db.offset.Store(0)
	time.Sleep(15 * time.Second) // late statements land, and leases expire
	if w.live(w.t.Context(), "last") == 0 {
		w.t.Error("no recovery: a healthy process got no ID after the faults had ended")
	}
	w.tasks.Wait()
	time.Sleep(time.Minute) // for statements that a closed generator left in flight
}

func (w *world) moveClock() {
	if time.Sleep(w.upTo(time.Second)); w.chance(0.08) {
		w.db.offset.Store(int64(w.upTo(3*time.Second) - time.Second))
	}
}

// expire ends every lease early, for uniqueness must not depend on when that
// happens. Sometimes a process that issues nothing has also claimed the nodes.
func (w *world) expire() {
	statement := "UPDATE snowkey_lease_nodes SET expires_ms = 0"
	if w.chance(0.4) {
		statement += ", holder = 'idle', token = 'idle', version = version + 1"
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	_, _ = w.db.query(statement + " WHERE node >= 0") // fails until the table exists
}

// live is the life of one process. It returns the last ID issued.
func (w *world) live(ctx context.Context, name string) sqltype.ID {
	p := newProcess(w)
	db := sql.OpenDB(p)
	defer db.Close()
	gen, err := lease.Open(ctx, db, lease.WithHolder(name), lease.WithLayout(w.layout), lease.WithTTL(ttl),
		lease.WithMaxSkew(maxSkew), lease.WithMaxWait(time.Second), lease.WithGenerator(core.WithClock(p)))
	if err != nil {
		return 0
	}
	var workers sync.WaitGroup
	// Some processes are idle, and so release exactly what they inherited.
	for n, greedy := 0, w.chance(0.6); n < 2 && !w.chance(0.2); n++ {
		workers.Go(func() { w.work(p, gen, greedy) })
	}
	time.Sleep(w.upTo(100 * time.Millisecond))
	for ctx.Err() == nil && w.chance(0.7) {
		p.suffer()
		time.Sleep(w.upTo(1500 * time.Millisecond))
	}
	if w.chance(0.25) {
		p.cutOffUntil.Store(int64(time.Hour)) // a crash: the release goes nowhere
	}
	// Calls are still in flight, and go on until they are refused.
	_ = gen.Close(context.WithoutCancel(ctx))
	w.tasks.Go(workers.Wait)
	w.mu.Lock()
	defer w.mu.Unlock()
	return p.last
}

func (w *world) work(p *process, gen *core.Generator, greedy bool) {
	ctx := context.Background()
	for time.Sleep(w.upTo(time.Millisecond)); ; time.Sleep(w.upTo(150 * time.Millisecond)) {
		ids := make([]sqltype.ID, 1)
		if greedy && w.chance(0.5) {
			ids = make([]sqltype.ID, w.upTo(60))
		}
		w.mu.Lock()
		before := p.last
		w.mu.Unlock()
		var err error
		if len(ids) == 1 {
			ids[0], err = gen.Next(ctx)
		} else {
			err = gen.Fill(ctx, ids)
		}
		switch {
		case err == nil:
			w.judge(p, before, ids)
		case errors.Is(err, core.ErrClosed):
			return
		case !errors.Is(err, lease.ErrUnavailable):
			w.t.Errorf("untyped error: %v", err)
			return
		}
	}
}

// judge checks the IDs of a call that began after the process had issued before.
func (w *world) judge(p *process, before sqltype.ID, ids []sqltype.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	tick, _, _ := w.layout.Fields()
	for _, id := range ids {
		if w.issued[id] {
			w.fail("duplicate", "ID %d: %+v", id, w.layout.Decode(id))
		}
		if id <= before {
			w.fail("step backwards", "ID %d came after %d", id, before)
		}
		w.issued[id], before = true, id
		node := w.layout.Decode(id).Node
		w.highest[node] = max(w.highest[node], int64(id>>tick.Shift))
		w.checkMark(node)
	}
	p.last = max(p.last, before)
}

// checkMark catches the state from which a duplicate could follow, lucky or not.
func (w *world) checkMark(node int) {
	if w.highest[node] > max(w.marks[node], w.forgotten[node]) {
		w.fail("unreserved", "node %d has issued tick %d, and its mark is %d", node, w.highest[node], w.marks[node])
	}
}

// fail reports the first failure of each kind.
func (w *world) fail(kind, format string, args ...any) {
	if w.failures == nil {
		w.failures = map[string]bool{}
	}
	if !w.failures[kind] {
		w.failures[kind] = true
		w.t.Errorf(kind+": "+format, args...)
	}
}
