package engine

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// maxPoll bounds one sleep of a long wait, so that the call soon notices a
// renewal, a corrected clock or Close.
const maxPoll = 50 * time.Millisecond

// A waiter does the waiting of one call. Its methods return nil when the call
// should look again.
type waiter struct {
	e            *Engine
	ctx          context.Context
	sleptForTick bool
	clock, lease stopwatch
}

type stopwatch struct {
	running bool
	start   time.Duration
}

// elapsed starts the stopwatch, and counts one wait, if it is not running yet.
func (s *stopwatch) elapsed(now reading, waits *atomic.Uint64) time.Duration {
	if !s.running {
		s.running, s.start = true, now.mono
		waits.Add(1)
	}
	return now.mono - s.start
}

// forTick waits for the next tick. Waiting for a term's first is not exhaustion.
func (w *waiter) forTick(d time.Duration, first bool) error {
	if !first && w.e.cfg.FailOnExhaustion {
		return ErrSequenceExhausted
	}
	if !first && !w.sleptForTick {
		w.sleptForTick = true
		w.e.sequenceWaits.Add(1)
	}
	return w.sleep(d, "the next tick")
}

func (w *waiter) forClock(now reading, step, behind time.Duration) error {
	limit := w.e.cfg.RollbackWait
	if behind > limit || w.clock.elapsed(now, &w.e.clockWaits) > limit-behind {
		return &ClockError{Step: step, Behind: behind}
	}
	return w.sleep(behind, "the clock, which moved back")
}

func (w *waiter) forLease(now reading) error {
	waited := w.lease.elapsed(now, &w.e.leaseWaits)
	if err := w.e.lease.Stalled(waited, w.ctx.Err()); err != nil {
		return err
	}
	// If the context ends in the sleep, the next round reports it with the lease's cause.
	_ = w.e.cfg.Clock.Sleep(w.ctx, min(max(waited/4, time.Millisecond), maxPoll))
	return nil
}

func (w *waiter) sleep(d time.Duration, what string) error {
	err := w.ctx.Err()
	if err == nil {
		err = w.e.cfg.Clock.Sleep(w.ctx, min(d, maxPoll))
	}
	if err != nil {
		return fmt.Errorf("core: waiting for %s: %w", what, err)
	}
	return nil
}
