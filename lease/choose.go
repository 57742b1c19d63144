package lease

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// choose picks the node to claim. Unless the holder has a name and a former node,
// every free node is as likely. Any preference would also have guided a claim
// that the database has forgotten, and so lead to that very node.
func (h *holder) choose(v view) (store.Row, error) {
	// free returns the nodes on which a generator could start by the given time.
	free := func(by time.Time) []store.Row {
		reach := h.generator.Spec.TickOf(by)
		return slices.DeleteFunc(slices.Clone(v.Rows), func(r store.Row) bool { return r.Held() || r.Mark > reach })
	}
	ready := free(v.host.Add(h.runAhead))
	own := slices.DeleteFunc(slices.Clone(ready), func(r store.Row) bool { return r.Holder != h.holder })
	if h.named && len(own) > 0 {
		return slices.MaxFunc(own, func(a, b store.Row) int { return cmp.Compare(a.ExpiresMS, b.ExpiresMS) }), nil
	}
	unused := h.last - h.first + 1 - len(v.Rows)
	if unused+len(ready) == 0 { // accept one left by a host whose clock was ahead
		ready = free(v.Now.Add(h.usualLead()))
	}
	if unused+len(ready) == 0 { // or by a holder that was above a fence
		ready = free(v.Now.Add(h.greatestLead(v)))
	}
	if unused+len(ready) == 0 {
		return store.Row{}, h.noFreeNode(v)
	}
	pick := random(unused + len(ready))
	if pick >= unused {
		return ready[pick-unused], nil
	}
	node := h.first + pick
	for _, r := range v.Rows { // steps over the nodes that have rows
		if r.Node <= node {
			node++
		}
	}
	return store.Row{Node: node}, nil
}

func (h *holder) noFreeNode(v view) error {
	freeIn := func(r store.Row) time.Duration {
		wait := h.generator.Spec.TimeOf(r.Mark).Sub(v.Now.Add(h.greatestLead(v)))
		if r.Held() {
			wait = max(wait, time.UnixMilli(r.ExpiresMS).Sub(v.Now))
		}
		return wait
	}
	soonest := slices.MinFunc(v.Rows, func(a, b store.Row) int { return cmp.Compare(freeIn(a), freeIn(b)) })
	return fmt.Errorf("%w: namespace %q has nodes %d to %d, "+
		"and the first to come free, unless it is renewed, is node %d in %v; "+
		"stop a process or close a generator (`snowkey nodes` lists them)",
		ErrNoFreeNode, h.namespace, h.first, h.last, soonest.Node, freeIn(soonest).Round(time.Millisecond))
}

// random returns a number below n. It draws on crypto/rand, as tokens do, which
// a simulation can seed.
func random(n int) int {
	var b [8]byte
	_, _ = rand.Read(b[:]) // never fails
	return int(binary.LittleEndian.Uint64(b[:]) % uint64(n))
}
