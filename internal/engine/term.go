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

	_     [64]byte     // keeps the contended word off the cache line of the rest
	state atomic.Int64 // the last ID issued, as tick<<seqBits | sequence
	_     [56]byte
}

func (e *Engine) newTerm(node int, floor, limit int64) *term {
	t := &term{node: node, nodeBits: int64(node) << e.cfg.Spec.NodeShift(), floor: floor}
	t.limit.Store(limit)
	t.state.Store(floor<<e.seqBits | e.seqMask)
	return t
}

func sealedTerm() *term {
	t := new(term)
	t.state.Store(sealed)
	return t
}

// raise sets v to n unless it is higher already.
func raise(v *atomic.Int64, n int64) {
	for old := v.Load(); old < n && !v.CompareAndSwap(old, n); {
		old = v.Load()
	}
}
