package core_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/sqltype"
)

var start = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)

// fakeClock stands still until it is moved or slept on.
type fakeClock struct {
	mu   sync.Mutex
	wall time.Time
	mono time.Duration
	late time.Duration // by which each sleep overshoots
}

func (c *fakeClock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.wall
}

func (c *fakeClock) Monotonic() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.mono
}

func (c *fakeClock) Sleep(_ context.Context, d time.Duration) error {
	c.pass(d + c.late)
	return nil
}

func (c *fakeClock) pass(d time.Duration) { c.move(d, d) }
func (c *fakeClock) step(d time.Duration) { c.move(d, 0) }

func (c *fakeClock) move(wall, mono time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wall, c.mono = c.wall.Add(wall), c.mono+mono
}

func parse(t testing.TB, text string) core.Layout {
	t.Helper()
	l, err := core.ParseLayout(text)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func newGenerator(t testing.TB, node int, opts ...core.Option) *core.Generator {
	t.Helper()
	gen, err := core.New(node, opts...)
	if err != nil {
		t.Fatal(err)
	}
	return gen
}

// onFakeClock returns a generator for node 5 whose first tick begins at start.
func onFakeClock(t *testing.T, opts ...core.Option) (*core.Generator, *fakeClock) {
	t.Helper()
	clock := &fakeClock{wall: start.Add(-time.Millisecond)}
	gen := newGenerator(t, 5, append(opts, core.WithClock(clock))...)
	clock.pass(time.Millisecond)
	return gen, clock
}

func next(t *testing.T, gen *core.Generator) sqltype.ID {
	t.Helper()
	id, err := gen.Next(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func fill(t *testing.T, gen *core.Generator, n int) []sqltype.ID {
	t.Helper()
	ids := make([]sqltype.ID, n)
	if err := gen.Fill(t.Context(), ids); err != nil {
		t.Fatal(err)
	}
	return ids
}

func wantError(t *testing.T, err, target error, text string) {
	t.Helper()
	if !errors.Is(err, target) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got error %v; want one that matches %q and contains %q", err, target, text)
	}
}

func wantIncreasing(t *testing.T, ids []sqltype.ID) {
	t.Helper()
	var last sqltype.ID
	for i, id := range ids {
		if id <= last {
			t.Fatalf("ID %d is %d, after %d", i, id, last)
		}
		last = id
	}
}
