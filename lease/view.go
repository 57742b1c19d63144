package lease

import (
	"context"
	"fmt"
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
