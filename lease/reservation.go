package lease

import (
	"slices"
	"time"

	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// reservation asks for a TTL's worth of ticks from the later of where the
// generator stands and the database's time. Either may be wrong, and a mark cannot
// be taken back, so it starts at most the skew limit after the earlier. Above a
// fence that would be too little, so there it may reach to the horizon.
func (h *holder) reservation(v view) store.Reservation {
	spec := h.generator.Spec
	position := spec.TimeOf(max(h.window.Last(), h.claim.floor)).Add(-h.runAhead)
	reached := later(position, v.host)
	from := earlier(later(reached, v.Now), earlier(reached, v.Now).Add(h.maxSkew))
	until, notBefore := from.Add(h.ttl), from.Add(-h.maxSkew)
	if h.claim.fenced {
		until = later(until, earlier(position.Add(h.ttl), v.Now.Add(v.Fence.Horizon)))
		notBefore = later(notBefore, earlier(until.Add(-v.Fence.Horizon), v.Now))
	}
	return store.Reservation{Mark: spec.TickOf(until), TTL: h.ttl, NotBefore: notBefore, Server: v.Server}
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
