package engine

import (
	"context"
	"time"
)

// Lease is what an engine asks of the holder of its node.
type Lease interface {
	// Stalled asks for a renewal, for a call that has been outside the window
	// for the given time. It returns an error once that call should give up:
	// always if ctxErr, the error of the call's context, is not nil.
	Stalled(waited time.Duration, ctxErr error) error
	// Err returns what went wrong in the latest renewal, or nil.
	Err() error
	// Failures counts the renewals that did not go through.
	Failures() uint64
	// Close seals the engine and frees the node.
	Close(ctx context.Context) error
}

// Window controls which IDs a leased engine may issue. It is for one goroutine
// at a time.
type Window struct {
	e    *Engine
	last int64 // the highest tick that any sealed term may have issued
}

// NewLeased returns an engine that issues nothing until its window begins.
func NewLeased(cfg Config, lease Lease, runAhead time.Duration) (*Engine, *Window, error) {
	e, now, err := newEngine(cfg)
	if err != nil {
		return nil, nil, err
	}
	e.lease, e.runAhead, e.pace = lease, int64(runAhead/cfg.Spec.Tick), newPace(now)
	return e, &Window{e: e, last: max(now.tick-1, 0)}, nil
}

// Begin lets the engine issue, on node, the ticks above inherited and up to
// limit. It also starts above every tick issued before, so IDs keep increasing.
//
// An inherited mark ahead of the clock is a rollback like any other, and the
// same policy applies, unless fenced says that no clock is to blame.
func (w *Window) Begin(node int, inherited, limit int64, fenced bool) {
	floor := min(max(inherited, w.Seal()), w.e.cfg.Spec.MaxTick())
	raise(&w.e.pace.high, floor-w.e.runAhead)
	t := w.e.newTerm(node, floor, limit)
	t.fenced.Store(fenced)
	w.e.term.Store(t)
}

// Extend raises the limit.
func (w *Window) Extend(limit int64) { raise(&w.e.term.Load().limit, limit) }

// Seal stops all issuing, including by calls in flight, whose swap will fail.
// It returns the last tick issued.
func (w *Window) Seal() int64 {
	t := w.e.term.Load()
	state := t.state.Swap(sealed)
	t.tally.Add(w.e.issuedInTick(t, state))
	w.last = max(w.last, state>>w.e.seqBits)
	return w.last
}

// Last returns the last tick issued so far.
func (w *Window) Last() int64 { return max(w.last, w.e.term.Load().state.Load()>>w.e.seqBits) }
