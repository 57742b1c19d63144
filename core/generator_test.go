package core_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestConcurrentCallsAreDistinct(t *testing.T) {
	shared := newGenerator(t, 1)
	for name, take := range map[string]func(dst []sqltype.ID) error{
		"one generator": func(dst []sqltype.ID) (err error) {
			for i := 0; i < len(dst) && err == nil; i++ {
				dst[i], err = shared.Next(t.Context())
			}
			return err
		},
		"a generator for each request": func(dst []sqltype.ID) error {
			for batch := range slices.Chunk(dst, 7) {
				gen, err := core.New(1)
				if err != nil {
					return err
				}
				if err := gen.Fill(t.Context(), batch); err != nil {
					return err
				}
				_ = gen.Close(t.Context())
			}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			ids := make([]sqltype.ID, 100*1000)
			var wg sync.WaitGroup
			for own := range slices.Chunk(ids, 1000) {
				wg.Go(func() {
					if err := take(own); err != nil || !slices.IsSorted(own) {
						t.Errorf("error %v, or IDs out of order", err)
					}
				})
			}
			wg.Wait()
			now := time.Now()
			slices.Sort(ids)
			wantIncreasing(t, ids)
			if last := shared.Layout().Decode(ids[len(ids)-1]).Time; last.After(now) {
				t.Errorf("a fixed node ran ahead: %v at %v", last, now)
			}
		})
	}
}

func TestATickHoldsExactlyItsSequence(t *testing.T) {
	for text, size := range map[string]int{"default": 4096, "sonyflake": 256} {
		l := parse(t, text)
		gen, _ := onFakeClock(t, core.WithLayout(l))
		ids := fill(t, gen, size-2)
		ids = append(ids, next(t, gen), next(t, gen), next(t, gen))
		for i, id := range append(ids, fill(t, gen, 2*size)...) {
			want := core.Parts{Time: start.Add(time.Duration(i/size) * l.Tick()), Node: 5, Sequence: i % size}
			if got := l.Decode(id); got != want {
				t.Fatalf("%s: ID %d is %+v, want %+v", text, i, got, want)
			}
		}
		if waits := gen.Stats().SequenceWaits; waits != 3 {
			t.Errorf("%s: %d waits, want 3", text, waits)
		}
	}
}

func TestExhaustionError(t *testing.T) {
	clock := &fakeClock{wall: start}
	gen := newGenerator(t, 5, core.WithClock(clock), core.WithExhaustionError())
	fill(t, gen, 4095) // waiting for the first tick is no exhaustion
	dst := make([]sqltype.ID, 2)
	wantError(t, gen.Fill(t.Context(), dst), core.ErrSequenceExhausted, "used up")
	if dst[0] != 0 {
		t.Error("a failed Fill left an ID behind")
	}
	clock.pass(time.Millisecond)
	next(t, gen)
}

func TestQuickRestart(t *testing.T) {
	// Each clock stands for a process: generators on different clocks share nothing.
	var ids []sqltype.ID
	for now := start; len(ids) < 300; {
		clock := &fakeClock{wall: now}
		ids = append(ids, next(t, newGenerator(t, 5, core.WithClock(clock))))
		now = clock.Now()
	}
	wantIncreasing(t, ids)
}

func TestEquivalentLayoutsShareANode(t *testing.T) {
	clock := core.WithClock(&fakeClock{wall: start})
	plain := newGenerator(t, 5, clock)
	split := newGenerator(t, 5, clock, core.WithLayout(parse(t, "epoch=2024-01-01,time=41,datacenter=5,worker=5,seq=12")))
	wantIncreasing(t, []sqltype.ID{next(t, plain), next(t, split), next(t, plain)})
}

// A sleep that overshoots must not cost the ticks slept through.
func TestSaturatedGeneratorUsesEveryTick(t *testing.T) {
	gen, clock := onFakeClock(t)
	clock.late = 3500 * time.Microsecond
	ids := fill(t, gen, 50*4096)
	if got := gen.Layout().Decode(ids[len(ids)-1]).Time.Sub(start); got != 49*time.Millisecond {
		t.Errorf("50 ticks of IDs end after %v", got)
	}
	clock.pass(2 * time.Millisecond)
	if got, want := gen.Layout().Decode(next(t, gen)).Time, clock.Now().Truncate(time.Millisecond); !got.Equal(want) {
		t.Errorf("after a pause the ID's time is %v, want %v", got, want)
	}
}

// Nor must a tick be left half used because it was entered late.
func TestSaturatedGeneratorFinishesALateTick(t *testing.T) {
	gen, clock := onFakeClock(t)
	fill(t, gen, 4096)
	clock.late = 900 * time.Microsecond
	first := next(t, gen)
	clock.pass(200 * time.Microsecond)
	if second := next(t, gen); second != first+1 {
		t.Errorf("%+v came after %+v", gen.Layout().Decode(second), gen.Layout().Decode(first))
	}
}

func TestRefusals(t *testing.T) {
	_, err := core.New(1024)
	wantError(t, err, core.ErrInvalidNode, "1024: the layout has nodes 0 to 1023")
	_, err = core.New(-1)
	wantError(t, err, core.ErrInvalidNode, "-1")
	_, err = core.New(1, core.WithLayout(parse(t, "epoch=2999-01-01,time=41,node=10,seq=12")))
	wantError(t, err, core.ErrFutureEpoch, "2999-01-01")
	_, err = core.New(1, core.WithLayout(parse(t, "epoch=1577808548000,time=36,datacenter=5,worker=10,seq=12")))
	wantError(t, err, core.ErrLayoutEnded, "ended on 2022-03-06")
	for _, opt := range []core.Option{core.WithClock(nil), core.WithRollbackWait(-1)} {
		if gen, err := core.New(1, nil, opt); err == nil || gen != nil {
			t.Error("a bad option was accepted")
		}
	}
	for _, gen := range []*core.Generator{nil, {}} {
		if _, err := gen.Next(t.Context()); err == nil || gen.Stats().Node != -1 || gen.Close(t.Context()) != nil {
			t.Error("an empty generator must fail, and not panic")
		}
	}
}

func TestRunningOut(t *testing.T) {
	for _, text := range []string{"default", "epoch=2024-01-01,time=41,node=0,seq=22"} {
		l := parse(t, text)
		_, _, seq := l.Fields()
		clock := &fakeClock{wall: l.End().Add(-2 * time.Millisecond)}
		gen := newGenerator(t, 0, core.WithLayout(l), core.WithClock(clock))
		if last := fill(t, gen, 1<<seq.Bits)[1<<seq.Bits-1]; l.Decode(last).Time != l.End().Add(-time.Millisecond) {
			t.Errorf("the last ID is %+v", l.Decode(last))
		}
		for range 2 {
			_, err := gen.Next(t.Context())
			wantError(t, err, core.ErrLayoutEnded, "2093-09-06")
			clock.pass(time.Hour)
		}
	}
}

func TestIDsArePositiveAtTheEpoch(t *testing.T) {
	wantIncreasing(t, fill(t, newGenerator(t, 0, core.WithClock(&fakeClock{wall: core.Layout{}.Epoch()})), 1))
}

func TestClose(t *testing.T) {
	gen, other := newGenerator(t, 2), newGenerator(t, 2)
	next(t, gen)
	for range 2 {
		if err := gen.Close(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	_, err := gen.Next(t.Context())
	wantError(t, err, core.ErrClosed, "closed")
	if gen.Stats().Node != -1 || other.Stats().Node != 2 {
		t.Error("Close must affect its own generator, and no other")
	}
	next(t, other)
}

func TestWaitHonoursContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gen := newGenerator(t, 0, core.WithLayout(parse(t, "epoch=1999-01-01,tick=1h,time=30,node=1,seq=1")))
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 75*time.Millisecond)
		defer cancel()
		_, err := gen.Next(ctx)
		wantError(t, err, context.DeadlineExceeded, "waiting for the next tick")
		if waited := time.Since(began); waited != 75*time.Millisecond {
			t.Errorf("returned after %v of virtual time", waited)
		}
	})
}

func TestNextDoesNotAllocate(t *testing.T) {
	gen, ctx := newGenerator(t, 3), t.Context()
	dst := make([]sqltype.ID, 5000)
	allocs := testing.AllocsPerRun(20, func() { // each run crosses a tick, and waits
		for range 5000 {
			_, _ = gen.Next(ctx)
		}
		_ = gen.Fill(ctx, dst)
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
