package engine

import (
	"context"
	"time"

	"github.com/snowkey-go/snowkey/sqltype"
)

// maxLag bounds how far behind the clock a saturated engine may stamp its IDs.
// A sleep overshoots, often by a whole tick; using the ticks slept through is
// what reaches the layout's full rate without spinning.
const maxLag = 10 * time.Millisecond

// Next returns one ID.
func (e *Engine) Next(ctx context.Context) (sqltype.ID, error) {
	// The fast path stays within a tick, for which reserve has checked every bound.
	if e != nil && e.system && int64(time.Since(origin)) < e.until.Load() {
		t := e.term.Load()
		for state := t.state.Load(); state&e.seqMask != e.seqMask; state = t.state.Load() {
			if t.state.CompareAndSwap(state, state+1) {
				return e.id(t, state+1), nil
			}
		}
	}
	id, _, err := e.reserve(ctx, 1)
	return id, err
}

// Fill fills dst with IDs, or with zeros on an error.
func (e *Engine) Fill(ctx context.Context, dst []sqltype.ID) error {
	for rest := dst; len(rest) > 0; {
		id, n, err := e.reserve(ctx, int64(len(rest)))
		if err != nil {
			clear(dst)
			return err
		}
		step := sqltype.ID(1) << e.seqShift
		for i := range rest[:n] {
			rest[i] = id
			id += step
		}
		rest = rest[n:]
	}
	return nil
}

func (e *Engine) id(t *term, state int64) sqltype.ID {
	// Masking the counts spares the compiler's test for an oversized shift.
	return sqltype.ID(state>>(e.seqBits&63)<<(e.timeShift&63) | t.nodeBits | state&e.seqMask<<(e.seqShift&63))
}

// reserve takes from 1 to want consecutive IDs of one tick, with one swap. Every
// bound is checked before the swap, so a refused call spends nothing.
func (e *Engine) reserve(ctx context.Context, want int64) (first sqltype.ID, n int64, err error) {
	if e.unmade() {
		return 0, 0, errUnmade
	}
	w := waiter{e: e, ctx: orBackground(ctx)}
	for err == nil {
		// Loaded before the clock is read, so that a clock behind them has truly stepped back.
		t, high := e.term.Load(), e.pace.high.Load()
		state := t.state.Load()
		if e.closed.Load() {
			return 0, 0, ErrClosed
		}
		now := e.read()
		if state == sealed {
			err = w.forLease(now)
			continue
		}

		tickLen := e.cfg.Spec.Tick.Microseconds()
		paced, behind := now.wall, now.tick < high
		if behind {
			paced = e.pace.at(now, high*tickLen)
		}
		last := state >> e.seqBits
		// Demand has not let up since the last ID.
		saturated := (w.sleptForTick || int64(now.mono) < e.until.Load()) && last > t.floor && !now.stepped
		next := e.following(state, now, saturated)
		tick := next >> e.seqBits
		early := (tick-e.runAhead)*tickLen - paced

		switch {
		case behind && e.cfg.StopOnRollback && !t.fenced.Load():
			err = w.forClock(now, micros(paced-now.wall), micros(high*tickLen-now.wall))
		case next < 0 || max(tick, now.tick) > e.cfg.Spec.MaxTick():
			err = endedError(e.cfg.Spec)
		case e.lease != nil && tick > t.limit.Load():
			err = w.forLease(now)
		case tick > last && early > 0:
			err = w.forTick(micros(min(early, tickLen)), last == t.floor)
		default:
			if behind {
				raise(&e.pace.high, tick-e.runAhead)
			} else {
				e.pace.believe(now)
				t.liftFence()
			}
			n = min(want, e.seqMask-next&e.seqMask+1)
			if t.state.CompareAndSwap(state, next+n-1) {
				if tick > last {
					t.tally.Add(e.issuedInTick(t, state))
				}
				e.openFastPath(now, tick, saturated && next == state+1 && tick > last)
				return e.id(t, next), n, nil
			}
		}
	}
	return 0, 0, err
}

// following returns the state of the ID that comes after state. While the clock
// is behind, that is simply the next one, which lets the clock catch up.
func (e *Engine) following(state int64, now reading, saturated bool) int64 {
	last := state >> e.seqBits
	if now.tick <= last || saturated && now.tick-last <= int64(maxLag/e.cfg.Spec.Tick) {
		return state + 1
	}
	return min(now.tick, e.cfg.Spec.MaxTick()) << e.seqBits
}

// openFastPath lets Next use the rest of a tick without reading the wall clock.
// A tick entered because the one before was used up gets a whole tick's time,
// however late it starts, so that it can be used up too.
func (e *Engine) openFastPath(now reading, tick int64, overflowed bool) {
	if length := e.cfg.Spec.Tick; overflowed && length <= maxLag {
		raise(&e.until, int64(now.mono+length))
	} else if tick >= now.tick {
		raise(&e.until, int64(now.mono+micros((now.tick+1)*length.Microseconds()-now.wall)))
	}
}
