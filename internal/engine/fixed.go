package engine

import (
	"fmt"
	"reflect"
	"sync"

	"github.com/snowkey-go/snowkey/internal/layout"
)

// fixedNodes maps a fixedKey to its *fixedState. Entries stay for the life of
// the process: a later generator has to know what an earlier one issued.
var fixedNodes sync.Map

type fixedKey struct {
	spec  layout.Spec
	node  int
	clock Clock
}

type fixedState struct {
	term *term
	pace *pace
}

// NewFixed returns an engine for a node that the caller vouches for.
func NewFixed(cfg Config, node int) (*Engine, error) {
	if node < 0 || node > cfg.Spec.MaxNode() {
		return nil, fmt.Errorf("%w %d: the layout has nodes 0 to %d", ErrInvalidNode, node, cfg.Spec.MaxNode())
	}
	e, now, err := newEngine(cfg)
	if err != nil {
		return nil, err
	}
	// The present tick counts as used up: a process that has just exited may have used it.
	state := &fixedState{term: e.newTerm(node, now.tick, 0), pace: newPace(now)}
	if reflect.ValueOf(cfg.Clock).Comparable() {
		// Layouts that differ only in these respects make the same IDs.
		key := fixedKey{spec: cfg.Spec, node: node, clock: cfg.Clock}
		key.spec.TimeBits, key.spec.WorkerBits, key.spec.WorkerFirst = 0, 0, false
		stored, _ := fixedNodes.LoadOrStore(key, state)
		state, _ = stored.(*fixedState)
	}
	e.pace = state.pace
	e.issuedAtStart = e.issuedBy(state.term)
	e.term.Store(state.term)
	return e, nil
}
