package lease

import (
	"context"
	"errors"
	"time"

	"github.com/snowkey-go/snowkey/internal/engine"
	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// The package comment says why a fence keeps IDs apart after a failover.

// fenceRoom is how long a holder waits after it has raised a fence. Its first
// window is what the horizon has gained on the fence meanwhile.
const fenceRoom = 20 * time.Millisecond

// horizon returns how far beyond the database's time a window may reach: a TTL,
// the skew of a host, and as much again for the skew between two primaries. It
// is never below the default, for a forgotten holder may have used that.
func (c *config) horizon() time.Duration {
	own := (c.ttl + 2*c.maxSkew + time.Millisecond - 1).Truncate(time.Millisecond) // as it is stored
	return max(own, defaultTTL+2*defaultMaxSkew)
}

// usualLead is how far beyond the database's time a generator can get with no fence.
func (c *config) usualLead() time.Duration { return c.maxSkew + c.runAhead }

// greatestLead is how far beyond the database's time any generator can have got.
func (c *config) greatestLead(v view) time.Duration {
	if v.Fence.Until.UnixMilli() <= 0 { // there has been no failover
		return c.usualLead()
	}
	return max(v.Fence.Horizon, c.usualLead())
}

// surveyFenced is survey, with the fence brought up to date first.
func (h *holder) surveyFenced(ctx context.Context, first, last int) (view, error) {
	for {
		v, err := h.surveyPrimary(ctx, first, last)
		if err != nil || v.Server == "" {
			return v, err
		}
		failedOver := h.failedOver(v)
		if !failedOver && v.Fence.Horizon >= h.horizon() {
			h.primary = v.Fence
			return v, nil
		}
		if err := h.raiseFence(ctx, v, failedOver); err != nil {
			return v, err
		}
	}
}

// failedOver reports whether the server may lack commits that its fence does not cover.
func (h *holder) failedOver(v view) bool {
	switch {
	case v.skewErr != nil && v.Fence.Server == v.Server && v.Fence.Until.After(h.primary.Until):
		return false // a holder whose clock is right has seen to it
	case h.primary.Server != "" && h.primary.Server != v.Server:
		return true // even if it has a fence: the former primary may have granted windows since
	case v.Fence.Server == "":
		return v.Promoted // the fence's own row may be among the lost commits
	}
	return v.Fence.Server != v.Server
}

// raiseFence records the server and the holder's horizon, and after a failover
// puts the fence at the horizon.
func (h *holder) raiseFence(ctx context.Context, v view, failedOver bool) error {
	if v.skewErr != nil { // a fence cannot be taken back
		return v.skewErr
	}
	fence := store.Fence{Server: v.Server, Until: v.Fence.Until, Horizon: max(v.Fence.Horizon, h.horizon())}
	if failedOver {
		fence.Until = v.Now.Add(fence.Horizon)
	}
	raised, err := h.store.RaiseFence(ctx, h.namespace, fence)
	if err != nil {
		return during("raising the fence", err)
	}
	if !raised {
		return errors.New("lease: one server answered a read, and another the write after it; " +
			"unless the database has just failed over, send all of the lease's statements to the primary")
	}
	h.primary, h.wayBack = fence, wayBack{}
	if !failedOver {
		return nil
	}
	h.log.Warn("snowkey: the database may have failed over, so IDs run ahead of the clock", "until", fence.Until)
	return engine.Sleep(ctx, fenceRoom)
}

// keepToFence moves the claim's floor above the fence. The next acknowledgement
// then begins a new window there, so none ever grows into forgotten ticks.
func (h *holder) keepToFence(v view) {
	spec, c := h.generator.Spec, h.claim
	if fence := spec.TickOf(v.Fence.Until); fence > c.floor {
		c.floor, c.begun = fence, false
	}
	if !c.begun {
		start := spec.TimeOf(max(c.floor, h.window.Last()))
		farAhead := start.After(v.Now.Add(h.usualLead())) && h.greatestLead(v) > h.usualLead()
		c.fenced = v.Fence.Until.After(v.host) || farAhead
	}
}
