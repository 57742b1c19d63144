package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/internal/layout"
)

// Package core exports and documents these.
var (
	ErrInvalidNode       = errors.New("core: invalid node")
	ErrFutureEpoch       = errors.New("core: the layout's epoch is in the future")
	ErrLayoutEnded       = errors.New("core: the layout has run out")
	ErrClockRollback     = errors.New("core: the clock moved back")
	ErrSequenceExhausted = errors.New("core: this tick's sequence is used up; " +
		"retry in the next tick, or use a layout with more seq bits")
	ErrClosed = errors.New("core: the generator is closed")
)

var errUnmade = errors.New("core: the generator is nil or empty; get one from core.New or lease.Open")

// ClockError reports a clock that stepped back.
type ClockError struct {
	Step   time.Duration // how far the clock moved
	Behind time.Duration // how long it will take to catch up
}

func (e *ClockError) Error() string {
	return fmt.Sprintf("%v by %v; IDs resume when it has caught up, in %v",
		ErrClockRollback, rounded(e.Step), rounded(e.Behind))
}

// Unwrap returns ErrClockRollback.
func (e *ClockError) Unwrap() error { return ErrClockRollback }

func rounded(d time.Duration) time.Duration {
	if d < time.Millisecond {
		return d
	}
	return d.Round(time.Millisecond)
}

func endedError(s layout.Spec) error {
	return fmt.Errorf("%w: %s ended on %s; check the clock, or use a layout with more time bits or a later epoch",
		ErrLayoutEnded, s, s.End().Format(time.RFC3339))
}
