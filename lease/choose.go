package lease

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// A view is a survey together with the host's time.
type view struct {
	store.Survey
	host    time.Time
	skewErr error
}

func (h *holder) survey(ctx context.Context, first, last int) (view, error) {
	before := h.generator.Clock.Now()
	survey, err := h.store.Survey(ctx, h.namespace, first, last)
	if err != nil {
		return view{}, during("reading nodes", err)
	}
	v := view{Survey: survey, host: h.generator.Clock.Now()}

	// The database read its clock at some point between ours, so a slow answer is no skew.
	skew, direction := before.Sub(v.Now), "ahead"
	if behind := v.Now.Sub(v.host); behind > skew {
		skew, direction = behind, "behind"
	}
	if skew > h.maxSkew {
		v.skewErr = fmt.Errorf("%w: it is %v %s, and the limit is %v; synchronize the clocks",
			ErrClockSkew, skew.Round(time.Millisecond), direction, h.maxSkew)
	}
	return v, nil
}

// choose picks the node to claim. Beyond the holder's own it picks at random: if
// the database has lost a commit, the lowest free node is the very one forgotten.
func (h *holder) choose(v view) (store.Row, error) {
	// free returns the nodes on which a generator could start by the given time.
	free := func(by time.Time) []store.Row {
		reach := h.generator.Spec.TickOf(by.Add(h.runAhead))
		return slices.DeleteFunc(slices.Clone(v.Rows), func(r store.Row) bool { return r.Held() || r.Mark > reach })
	}
	ready := free(v.host)
	own := slices.DeleteFunc(slices.Clone(ready), func(r store.Row) bool { return r.Holder != h.holder })
	if len(own) > 0 {
		return slices.MaxFunc(own, func(a, b store.Row) int { return cmp.Compare(a.ExpiresMS, b.ExpiresMS) }), nil
	}
	// Nodes never used come next, which leaves the rest for their former holders.
	if unused := h.last - h.first + 1 - len(v.Rows); unused > 0 {
		node := h.first + random(unused)
		for _, r := range v.Rows {
			if r.Node <= node {
				node++
			}
		}
		return store.Row{Node: node}, nil
	}
	if len(ready) == 0 { // accept one left by a host whose clock was ahead
		ready = free(v.Now.Add(h.maxSkew))
	}
	if len(ready) == 0 {
		return store.Row{}, h.noFreeNode(v)
	}
	return ready[random(len(ready))], nil
}

func (h *holder) noFreeNode(v view) error {
	freeIn := func(r store.Row) time.Duration {
		wait := h.generator.Spec.TimeOf(r.Mark).Sub(v.Now.Add(h.maxSkew + h.runAhead))
		if r.Held() {
			wait = max(wait, time.UnixMilli(r.ExpiresMS).Sub(v.Now))
		}
		return wait
	}
	soonest := slices.MinFunc(v.Rows, func(a, b store.Row) int { return cmp.Compare(freeIn(a), freeIn(b)) })
	return fmt.Errorf("%w: namespace %q has nodes %d to %d, and the first to come free, unless it is renewed, is node %d in %v; "+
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
