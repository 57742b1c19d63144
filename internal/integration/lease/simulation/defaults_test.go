package simulation_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// withDefaults runs a test in virtual time, on a lease with the default settings
// and with no fault but the test's own.
func withDefaults(t *testing.T, test func(*testing.T, *process, *core.Generator), opts ...lease.Option) {
	synctest.Test(t, func(t *testing.T) {
		layout, err := core.ParseLayout("epoch=1999-12-31,time=41,node=2,seq=4")
		if err != nil {
			t.Fatal(err)
		}
		w := &world{t: t, layout: layout, ttl: time.Minute}
		w.calm.Store(true)
		w.db.open(t)
		defer w.db.close()
		p := newProcess(w)
		db := sql.OpenDB(p)
		defer db.Close()
		opts = append(opts, lease.WithLayout(layout), lease.WithGenerator(core.WithClock(p)))
		gen, err := lease.Open(t.Context(), db, opts...)
		if err != nil {
			t.Fatal(err)
		}
		defer time.Sleep(time.Minute)
		defer gen.Close(context.Background())
		test(t, p, gen)
	})
}

// issueFor calls Next every 100 ms, and wants neither an error nor a wait.
func issueFor(t *testing.T, gen *core.Generator, d time.Duration) {
	t.Helper()
	waits := gen.Stats().LeaseWaits
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		if _, err := gen.Next(t.Context()); err != nil || gen.Stats().LeaseWaits != waits {
			t.Fatalf("error %v, with %+v", err, gen.Stats())
		}
	}
}

func TestOutlasts45Seconds(t *testing.T) {
	// The last start is just before a renewal.
	for _, start := range []time.Duration{0, 5 * time.Second, 9990 * time.Millisecond} {
		for _, silent := range []bool{false, true} {
			withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
				time.Sleep(start)
				p.silent.Store(silent)
				p.cutOffUntil.Store(int64(p.Monotonic() + 45*time.Second))
				issueFor(t, gen, 2*time.Minute)
			})
		}
	}
}

func TestLongOutageFailsAfterABoundedWait(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.cutOffUntil.Store(int64(5 * time.Minute))
		time.Sleep(2 * time.Minute)
		began := time.Now()
		_, err := gen.Next(t.Context())
		if !errors.Is(err, lease.ErrUnavailable) || !errors.Is(err, errNetwork) ||
			time.Since(began).Truncate(time.Second) != 10*time.Second {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
		time.Sleep(3 * time.Minute)
		issueFor(t, gen, time.Second)
	})
}

// In a suspend both wall clocks move on, and the renewal's timer does not.
func TestFirstCallAfterASuspendRenews(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.offset.Store(int64(8 * time.Hour))
		p.w.db.offset.Store(int64(8 * time.Hour))
		began := time.Now()
		if _, err := gen.Next(t.Context()); err != nil || time.Since(began) > time.Second {
			t.Errorf("after %v: %v", time.Since(began), err)
		}
	})
}

func TestHostClockGoesWrong(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.offset.Store(int64(365 * 24 * time.Hour))
		if _, err := gen.Next(t.Context()); !errors.Is(err, lease.ErrClockSkew) {
			t.Errorf("a year ahead: %v", err)
		}
		p.offset.Store(0)
		issueFor(t, gen, time.Second)
		if ahead := gen.Stats().Ahead; ahead != 0 {
			t.Errorf("the wrong clock has left the generator %v ahead", ahead)
		}
		p.offset.Store(int64(-time.Hour))
		issueFor(t, gen, 3*time.Minute)
		if err := gen.Stats().LeaseError; !errors.Is(err, lease.ErrClockSkew) {
			t.Errorf("an hour behind: %v", err)
		}
	})
}

func TestDatabaseClockGoesWrong(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.w.db.offset.Store(int64(365 * 24 * time.Hour))
		issueFor(t, gen, 3*time.Minute)
		if s := gen.Stats(); !errors.Is(s.LeaseError, lease.ErrClockSkew) || s.LeaseFailures != 0 {
			t.Errorf("a year ahead: %+v", s)
		}
		p.w.db.offset.Store(0)
		issueFor(t, gen, time.Minute)
		// Were the process to crash now, its node would be out of use for this long.
		if left := gen.Stats().LeaseRemaining; left > 70*time.Second {
			t.Errorf("the wrong clock has reserved the node for %v", left)
		}
	})
}

func TestBurstRunsAheadByASecond(t *testing.T) {
	withDefaults(t, func(t *testing.T, _ *process, gen *core.Generator) {
		const perSecond = 16 * 1000
		err := gen.Fill(t.Context(), make([]sqltype.ID, perSecond))
		if s := gen.Stats(); err != nil || s.SequenceWaits != 0 {
			t.Errorf("a second's worth: %v, %+v", err, s)
		}
		err = gen.Fill(t.Context(), make([]sqltype.ID, perSecond))
		if s := gen.Stats(); err != nil || s.SequenceWaits == 0 || s.Ahead > time.Second {
			t.Errorf("another: %v, %+v", err, s)
		}
	})
}
