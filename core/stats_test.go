package core_test

import (
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
)

func wantIssued(t *testing.T, gen *core.Generator, want int) {
	t.Helper()
	if got := gen.Stats().Issued; got != uint64(want) {
		t.Fatalf("Stats counts %d IDs, want %d", got, want)
	}
}

func TestIssuedIsExact(t *testing.T) {
	clock := &fakeClock{wall: start}
	gen := newGenerator(t, 1, core.WithClock(clock))
	random, want := rand.New(rand.NewPCG(1, 2)), 0
	for range 300 {
		wantIssued(t, gen, want)
		want += len(fill(t, gen, random.IntN(3)*random.IntN(5000))) + 1
		next(t, gen)
		clock.step(time.Duration(random.IntN(7)-2) * time.Millisecond)
	}
	if err := gen.Close(t.Context()); err != nil {
		t.Fatal(err)
	}

	successor := newGenerator(t, 1, core.WithClock(clock))
	next(t, successor)
	wantIssued(t, successor, 1)
	wantIssued(t, gen, want)
}

// To a metrics system, a counter that goes down has been reset.
func TestIssuedNeverGoesDown(t *testing.T) {
	const workers, each = 4, 50_000
	gen := newGenerator(t, 901, core.WithLayout(parse(t, "epoch=2024-01-01,time=41,node=10,seq=10")))
	var wg sync.WaitGroup
	for range workers {
		wg.Go(func() {
			var before uint64
			for range each {
				_, err := gen.Next(t.Context())
				issued := gen.Stats().Issued
				if err != nil || issued < before {
					t.Errorf("%d after %d, and error %v", issued, before, err)
					return
				}
				before = issued
			}
		})
	}
	wg.Wait()
	wantIssued(t, gen, workers*each)
}
