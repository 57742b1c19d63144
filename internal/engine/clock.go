package engine

import (
	"context"
	"math"
	"sync/atomic"
	"time"
)

// Clock has the methods of core.Clock, which documents them.
type Clock interface {
	Now() time.Time
	Monotonic() time.Duration
	Sleep(ctx context.Context, d time.Duration) error
}

// origin is the zero of the system's monotonic clock.
var origin = time.Now()

type systemClock struct{}

func (systemClock) Now() time.Time           { return time.Now() }
func (systemClock) Monotonic() time.Duration { return time.Since(origin) }

func (systemClock) Sleep(ctx context.Context, d time.Duration) error {
	// A timer would allocate, and so short a sleep is over before a cancellation matters.
	if d <= 2*time.Millisecond || ctx.Done() == nil {
		time.Sleep(d)
		return nil
	}
	return Sleep(ctx, d)
}

// Sleep waits for d, or until ctx ends and then returns its error.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A reading is one look at both clocks.
type reading struct {
	mono    time.Duration
	wall    int64 // microseconds since the epoch
	tick    int64 // the tick that holds wall
	stepped bool  // the wall clock has stepped since the reading before
}

// steps notices when the wall clock moves against the monotonic one.
type steps struct {
	offset        atomic.Int64 // wall minus monotonic, in microseconds
	back, forward atomic.Uint64
}

// minStep is the least movement, in microseconds, that counts as a step. It is a
// millisecond, less what rounding and reading the clocks can hide.
const minStep = 900

func (e *Engine) read() reading {
	known := e.steps.offset.Load()
	before := e.cfg.Clock.Monotonic()
	wall := e.cfg.Spec.Micros(e.cfg.Clock.Now())
	now := reading{mono: e.cfg.Clock.Monotonic(), wall: wall, tick: e.cfg.Spec.TickAt(wall)}

	// The thread may stall between reads, so they give only bounds on the offset.
	// It has moved if the known value lies outside them.
	offset := min(max(known, wall-now.mono.Microseconds()), wall-before.Microseconds())
	if offset != known && e.steps.offset.CompareAndSwap(known, offset) {
		if offset-known >= minStep {
			now.stepped = true
			e.steps.forward.Add(1)
		} else if known-offset >= minStep {
			e.steps.back.Add(1)
		}
	}
	return now
}

// firstReading learns the offset between the clocks. It reads twice in case the
// first attempt stalls.
func (e *Engine) firstReading() reading {
	e.read()
	now := e.read()
	e.steps.back.Store(0)
	e.steps.forward.Store(0)
	return now
}

// pace is the time by which an engine goes while the wall clock is behind.
type pace struct {
	high   atomic.Int64 // the latest tick reached, not counting run-ahead
	offset atomic.Int64 // wall minus monotonic, when the wall clock was last believed
}

func newPace(now reading) *pace {
	p := new(pace)
	p.believe(now)
	return p
}

func (p *pace) believe(now reading) {
	p.offset.Store(now.wall - now.mono.Microseconds())
	raise(&p.high, now.tick)
}

// at returns what the wall clock would read had it not stepped back, and never
// less than least.
func (p *pace) at(now reading, least int64) int64 {
	mono := now.mono.Microseconds()
	raise(&p.offset, least-mono)
	return max(mono+p.offset.Load(), least)
}

// micros converts microseconds to a duration, without overflow.
func micros(n int64) time.Duration {
	return time.Duration(min(n, math.MaxInt64/1000)) * time.Microsecond
}
