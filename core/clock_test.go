package core_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestRollbackCarriesOn(t *testing.T) {
	gen, clock := onFakeClock(t)
	ids := fill(t, gen, 10)
	clock.step(-time.Hour)
	before := clock.Monotonic()
	ids = append(ids, fill(t, gen, 10*4096)...)
	wantIncreasing(t, ids)
	if took := clock.Monotonic() - before; took != 10*time.Millisecond {
		t.Errorf("ten ticks of IDs took %v", took)
	}
	if s := gen.Stats(); s.ClockStepsBack != 1 || s.ClockStepsForward != 0 || s.ClockWaits != 0 || s.Ahead != time.Hour {
		t.Errorf("stats: %+v", s)
	}

	clock.pass(2 * time.Hour)
	if got := gen.Layout().Decode(next(t, gen)).Time; !got.Equal(clock.Now()) {
		t.Errorf("the clock has caught up, and reads %v, but the ID says %v", clock.Now(), got)
	}
}

func TestStepForwardIsFollowed(t *testing.T) {
	for _, step := range []time.Duration{2 * time.Millisecond, 8 * time.Hour} {
		gen, clock := onFakeClock(t)
		next(t, gen)
		clock.step(step)
		if got := gen.Layout().Decode(next(t, gen)).Time; !got.Equal(start.Add(step)) || gen.Stats().ClockStepsForward != 1 {
			t.Errorf("step of %v: time %v, stats %+v", step, got, gen.Stats())
		}
	}
}

func TestRollbackError(t *testing.T) {
	gen, clock := onFakeClock(t, core.WithRollbackError())
	first := next(t, gen)
	clock.step(-5 * time.Second)
	clock.pass(2 * time.Second)
	_, err := gen.Next(t.Context())
	wantError(t, err, core.ErrClockRollback, "moved back by 5s")
	if e, ok := errors.AsType[*core.ClockError](err); !ok || e.Step != 5*time.Second || e.Behind != 3*time.Second {
		t.Errorf("got %#v", err)
	}
	clock.pass(3 * time.Second)
	if got := next(t, gen); got != first+1 {
		t.Errorf("a refused call spent something: %d after %d", got, first)
	}
}

func TestRollbackWait(t *testing.T) {
	gen, clock := onFakeClock(t, core.WithRollbackWait(time.Second))
	first := next(t, gen)
	clock.step(-time.Second)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := gen.Next(cancelled)
	wantError(t, err, context.Canceled, "moved back")
	if got := next(t, gen); got <= first || !clock.Now().Equal(start) || gen.Stats().ClockWaits != 2 {
		t.Errorf("ID %d after %d, at %v, with %+v", got, first, clock.Now(), gen.Stats())
	}

	clock.step(-time.Second - time.Millisecond)
	before := clock.Monotonic()
	_, err = gen.Next(t.Context())
	wantError(t, err, core.ErrClockRollback, "1.001s")
	if clock.Monotonic() != before {
		t.Error("it waited although the limit could not be met")
	}
}

func TestClockPastTheEndLeavesNoTrace(t *testing.T) {
	gen, clock := onFakeClock(t, core.WithRollbackError())
	first := next(t, gen)
	const century = 100 * 365 * 24 * time.Hour
	clock.step(century)
	_, err := gen.Next(t.Context())
	wantError(t, err, core.ErrLayoutEnded, "check the clock")
	clock.step(-century)
	if got := next(t, gen); got != first+1 {
		t.Errorf("got %d after %d", got, first)
	}
}

// Under any jumps, IDs increase, keep their node, never stall, and never get
// ahead of the furthest that the clock could have got.
func TestSeededClockJumps(t *testing.T) {
	l := parse(t, "epoch=2024-01-01,time=41,node=10,seq=3")
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 1))
		strict := seed%3 == 0
		opts := []core.Option{core.WithLayout(l)}
		if strict {
			opts = append(opts, core.WithRollbackWait(20*time.Millisecond))
		}
		gen, clock := onFakeClock(t, opts...)
		var last sqltype.ID
		var lead time.Duration // how far the clock is behind where it would be had it never stepped back
		for range 300 {
			size := time.Duration(rng.Int64N(int64(100*time.Microsecond) << rng.IntN(25)))
			switch rng.IntN(8) {
			case 0:
				clock.step(size)
				lead = max(lead-size, 0)
			case 1:
				clock.step(-size)
				lead += size
			case 2:
				clock.pass(size)
			}
			ids, before := make([]sqltype.ID, 1+rng.IntN(20)), clock.Monotonic()
			if err := gen.Fill(t.Context(), ids); strict && errors.Is(err, core.ErrClockRollback) {
				continue
			} else if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			// It may take three ticks, and one more when the clock catches up.
			if took := clock.Monotonic() - before; !strict && took > 4*time.Millisecond {
				t.Fatalf("seed %d: %d IDs took %v", seed, len(ids), took)
			}
			reach := clock.Now()
			if !strict {
				reach = reach.Add(lead + 2*time.Microsecond) // the generator counts in microseconds
			}
			for _, id := range ids {
				if p := l.Decode(id); id <= last || p.Node != 5 || p.Time.After(reach) {
					t.Fatalf("seed %d: ID %d (%+v) after %d, with the clock at most %v", seed, id, p, last, reach)
				}
				last = id
			}
		}
	}
}
