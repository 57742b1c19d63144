package engine

import "sync/atomic"

// sealed is a state with every bit set. Its sequence looks used up, so the fast
// path needs no test for it.
const sealed = -1

// A term is an engine's time on one node. The node never changes within a term,
// so one compare-and-swap decides a whole ID.
type term struct {
	node     int
	nodeBits int64        // the node, in its place in an ID
	floor    int64        // the term issues only ticks above this
	limit    atomic.Int64 // and up to this, which only rises

	// fenced says that the term is ahead of the clock by design, as after a
	// failover. It ends when the clock has caught up.
	fenced atomic.Bool
	// tally counts the IDs of every tick but the one in state, so that the fast
	// path has nothing to count. Each term hands it on to the next.
	tally *atomic.Int64

	_     [64]byte     // keeps the contended word off the cache line of the rest
	state atomic.Int64 // the last ID issued, as tick<<seqBits | sequence
	_     [56]byte
}

func (e *Engine) newTerm(node int, floor, limit int64) *term {
	t := &term{node: node, nodeBits: int64(node) << e.cfg.Spec.NodeShift(), floor: floor, tally: e.term.Load().tally}
	t.limit.Store(limit)
	t.state.Store(floor<<e.seqBits | e.seqMask)
	return t
}

// sealedTerm returns a term that issues nothing, with a tally of its own.
func sealedTerm(issued int64) *term {
	t := &term{tally: new(atomic.Int64)}
	t.tally.Store(issued)
	t.state.Store(sealed)
	return t
}

// liftFence reads before it writes, to leave the cache line shared.
func (t *term) liftFence() {
	if t.fenced.Load() {
		t.fenced.Store(false)
	}
}

// issuedInTick returns how many IDs a term has issued in the tick of state.
func (e *Engine) issuedInTick(t *term, state int64) int64 {
	if state>>e.seqBits <= t.floor {
		return 0
	}
	return state&e.seqMask + 1
}

// issuedBy returns how many IDs a term and those before it have issued. It can
// miss a tick that a call is just leaving, but never counts one twice.
func (e *Engine) issuedBy(t *term) int64 {
	earlier := t.tally.Load()
	return earlier + e.issuedInTick(t, t.state.Load())
}

// raise sets v to n unless it is higher already.
func raise(v *atomic.Int64, n int64) {
	for old := v.Load(); old < n && !v.CompareAndSwap(old, n); {
		old = v.Load()
	}
}
