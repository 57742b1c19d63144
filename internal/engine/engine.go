// Package engine is the generator behind core.Generator, together with the
// controls that a lease needs and that users must not have.
package engine

import (
	"context"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/snowkey-go/snowkey/internal/layout"
)

// Config is what core's options set.
type Config struct {
	Spec             layout.Spec
	Clock            Clock
	StopOnRollback   bool
	RollbackWait     time.Duration
	FailOnExhaustion bool
}

// Configure applies options to the defaults, and skips nil ones.
func Configure[O ~func(*Config) error](opts []O) (Config, error) {
	cfg := Config{Spec: layout.Default(), Clock: systemClock{}}
	for _, opt := range opts {
		if opt == nil {
			continue
		}
		if err := opt(&cfg); err != nil {
			return Config{}, err
		}
	}
	return cfg, nil
}

// Engine issues IDs. It has no exported field because core.Generator is a
// conversion of it.
type Engine struct {
	term  atomic.Pointer[term]
	until atomic.Int64 // the monotonic time up to which the current tick may be used unchecked

	system                       bool // the clock is the system's
	seqMask                      int64
	seqBits, seqShift, timeShift uint8

	cfg      Config
	lease    Lease // nil for a fixed node
	runAhead int64 // in ticks
	pace     *pace
	steps    steps
	closed   atomic.Bool

	sequenceWaits, clockWaits, leaseWaits atomic.Uint64

	issuedAtStart  int64        // by earlier engines that share the term
	issuedReported atomic.Int64 // the highest count that Stats has given, which it never takes back
}

// newEngine returns an engine that has no term yet, and the clock's reading.
func newEngine(cfg Config) (*Engine, reading, error) {
	s := cfg.Spec
	_, system := cfg.Clock.(systemClock)
	e := &Engine{
		cfg: cfg, system: system, seqMask: layout.Mask(s.SeqBits),
		seqBits: uint8(s.SeqBits), seqShift: uint8(s.SeqShift()), timeShift: uint8(s.TimeShift()),
	}
	e.until.Store(math.MinInt64)
	e.term.Store(sealedTerm(0))
	now := e.firstReading()
	switch {
	case now.tick < 0:
		return nil, now, fmt.Errorf("%w: it is %s, and the clock reads %s; use an earlier epoch, or set the clock",
			ErrFutureEpoch, s.Epoch().Format(time.RFC3339Nano), cfg.Clock.Now().UTC().Format(time.RFC3339))
	case now.tick > s.MaxTick():
		return nil, now, endedError(s)
	}
	return e, now, nil
}

func (e *Engine) unmade() bool { return e == nil || e.pace == nil }

// Spec returns the layout.
func (e *Engine) Spec() layout.Spec {
	if e.unmade() {
		return layout.Default()
	}
	return e.cfg.Spec
}

// Close stops the engine, and its lease if it has one.
func (e *Engine) Close(ctx context.Context) error {
	if e.unmade() || e.closed.Swap(true) {
		return nil
	}
	if e.lease != nil {
		return e.lease.Close(orBackground(ctx))
	}
	e.term.Store(sealedTerm(e.issuedBy(e.term.Load()))) // the real term is shared, and lives on
	return nil
}

func orBackground(ctx context.Context) context.Context {
	if ctx == nil {
		return context.Background()
	}
	return ctx
}
