package lease

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/snowkey-go/snowkey/internal/engine"
)

// The least time between the starts of two renewals doubles, from one bound to
// the other, while they fail.
const (
	minPause = 20 * time.Millisecond
	maxPause = time.Second
)

// A keeper runs a holder in the background, and answers for it to the engine.
type keeper struct {
	h    *holder
	wake chan struct{}
	done chan struct{}
	stop context.CancelFunc
	err  atomic.Pointer[error] // of the latest renewal

	failures atomic.Uint64
}

func newKeeper(h *holder) *keeper {
	return &keeper{h: h, wake: make(chan struct{}, 1), done: make(chan struct{})}
}

func (k *keeper) start() {
	ctx, stop := context.WithCancel(context.Background())
	k.stop = stop
	go k.run(ctx)
}

func (k *keeper) run(ctx context.Context) {
	defer close(k.done)
	interval := k.h.ttl / 6
	timer := time.NewTimer(interval)
	defer timer.Stop()
	for pause := minPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		case <-k.wake:
		}
		select {
		case <-k.wake: // this renewal answers it too
		default:
		}
		timer.Reset(interval)
		began := time.Now()
		renewed, err := k.h.refresh(ctx)
		if ctx.Err() != nil {
			return
		}
		// A renewal that only noticed a skew did go through, and needs no retry.
		if !renewed {
			k.failures.Add(1)
			timer.Reset(0)
		}
		k.record(err)
		if err == nil {
			pause = minPause
		} else {
			pause = min(2*pause, maxPause, interval)
		}
		// Stalled calls cannot cut this short, so they cannot flood the database.
		if engine.Sleep(ctx, pause-time.Since(began)) != nil {
			return
		}
	}
}

// record keeps a renewal's outcome, and logs it when a run of failures begins or ends.
func (k *keeper) record(err error) {
	switch before := k.Err(); {
	case err != nil && before == nil:
		k.h.log.Warn("snowkey: lease renewal is failing", "error", err)
	case err != nil:
		k.h.log.Debug("snowkey: lease renewal is still failing", "error", err)
	case before != nil:
		k.h.log.Info("snowkey: lease renewal has recovered", "node", k.h.claim.Node)
	}
	k.err.Store(&err)
}

func (k *keeper) Err() error {
	if err := k.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (k *keeper) Failures() uint64 { return k.failures.Load() }

func (k *keeper) Stalled(waited time.Duration, ctxErr error) error {
	select {
	case k.wake <- struct{}{}:
	default:
	}
	if ctxErr == nil && waited < k.h.maxWait {
		return nil
	}
	err := fmt.Errorf("%w (waited %v)", ErrUnavailable, waited.Round(time.Millisecond))
	for _, cause := range []error{ctxErr, k.Err()} {
		if cause != nil {
			err = fmt.Errorf("%w: %w", err, cause)
		}
	}
	return err
}

func (k *keeper) Close(ctx context.Context) error {
	k.stop()
	<-k.done // prompt, because the store does not wait for a statement once its context ends
	return k.h.release(ctx)
}
