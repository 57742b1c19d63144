package lease

import (
	"context"
	"errors"
	"time"

	"github.com/snowkey-go/snowkey/lease/internal/store"
)

var errFormerPrimary = errors.New("lease: a connection led to a former primary, which lacks the latest fence")

// followApplication takes another connection for each regular renewal. A former
// primary may stay writable, and the application's pool leave it with no error.
func (h *holder) followApplication(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, h.timeout()/2)
	defer cancel()
	maxAge := min(max(h.ttl/12, time.Second), 5*time.Second)
	err := h.store.ChangeConnection(ctx, maxAge, h.checkConnection)
	if err != nil {
		h.log.Debug("snowkey: no other connection will do, so the lease keeps its own", "error", err)
	}
}

func (h *holder) checkConnection(ctx context.Context) error {
	_, err := h.surveyPrimary(ctx, h.first, h.first)
	if errors.Is(err, store.ErrNoTables) { // a new primary, which the renewal will see to
		return nil
	}
	return err
}

// surveyPrimary is survey, but ends each connection that leads to a former
// primary. After a switch by DNS, a pool can hold many.
func (h *holder) surveyPrimary(ctx context.Context, first, last int) (view, error) {
	for {
		dials := !h.store.PoolHasIdle()
		v, err := h.survey(ctx, first, last)
		if err != nil || !h.refuses(v) {
			return v, err
		}
		if h.store.DropConnection(); dials {
			return v, errFormerPrimary
		}
	}
}

// wayBack times a run of new connections that have all led to a former primary.
type wayBack struct {
	running bool
	since   time.Duration // by the monotonic clock
}

// refuses reports whether the server is a former primary, whose fence is older than
// one that the holder has seen. Once new connections have led nowhere else for half
// a TTL, the application is taken to have gone back, which is another failover.
func (h *holder) refuses(v view) bool {
	former := v.Server != h.primary.Server && v.Server == v.Fence.Server && v.Fence.Until.Before(h.primary.Until)
	if !former {
		h.wayBack.running = h.wayBack.running && !v.NewConnection
		return false
	}
	now := h.generator.Clock.Monotonic()
	if !h.wayBack.running {
		h.wayBack = wayBack{running: true, since: now}
	}
	return now-h.wayBack.since < h.ttl/2
}
