package engine

import "time"

// Stats has the fields of core.Stats, which documents them.
type Stats struct {
	Node  int
	Ahead time.Duration

	SequenceWaits, ClockWaits, ClockStepsBack, ClockStepsForward uint64

	Leased         bool
	LeaseRemaining time.Duration
	LeaseWaits     uint64
	LeaseError     error
	LeaseFailures  uint64

	Issued uint64
}

// Stats returns a snapshot.
func (e *Engine) Stats() Stats {
	if e.unmade() {
		return Stats{Node: -1}
	}
	t := e.term.Load()
	raise(&e.issuedReported, e.issuedBy(t)-e.issuedAtStart)
	st := Stats{
		Node:              -1,
		Issued:            uint64(e.issuedReported.Load()),
		SequenceWaits:     e.sequenceWaits.Load(),
		ClockWaits:        e.clockWaits.Load(),
		LeaseWaits:        e.leaseWaits.Load(),
		ClockStepsBack:    e.steps.back.Load(),
		ClockStepsForward: e.steps.forward.Load(),
	}
	if e.lease != nil {
		st.Leased, st.LeaseError, st.LeaseFailures = true, e.lease.Err(), e.lease.Failures()
	}
	state := t.state.Load()
	if state == sealed {
		return st
	}
	now := e.cfg.Clock.Now()
	st.Node = t.node
	st.Ahead = max(e.cfg.Spec.TimeOf(state>>e.seqBits).Sub(now), 0)
	if st.Leased {
		reached := now.Add(st.Ahead)
		// A fenced term stays in its tick until that is used up, and lets the clock catch up.
		if usedUp := state >= t.limit.Load()<<e.seqBits|e.seqMask; t.fenced.Load() && !usedUp {
			reached = now
		}
		st.LeaseRemaining = max(e.cfg.Spec.TimeOf(t.limit.Load()+1).Sub(reached), 0)
	}
	return st
}
