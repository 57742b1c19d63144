package core

import (
	"github.com/snowkey-go/snowkey/internal/engine"
	"github.com/snowkey-go/snowkey/internal/layout"
)

// Match these with errors.Is. The errors returned add the values involved.
var (
	// ErrInvalidLayout means that a layout's text is malformed or impossible.
	ErrInvalidLayout = layout.ErrInvalid

	// ErrInvalidNode means that a node does not fit the layout.
	ErrInvalidNode = engine.ErrInvalidNode

	// ErrFutureEpoch means that the clock is before the layout's epoch.
	ErrFutureEpoch = engine.ErrFutureEpoch

	// ErrLayoutEnded means that the layout's time field has run out.
	ErrLayoutEnded = engine.ErrLayoutEnded

	// ErrClockRollback matches every [*ClockError].
	ErrClockRollback = engine.ErrClockRollback

	// ErrSequenceExhausted is returned only under [WithExhaustionError].
	ErrSequenceExhausted = engine.ErrSequenceExhausted

	// ErrClosed means that the generator has been closed.
	ErrClosed = engine.ErrClosed
)

// ClockError reports a clock that stepped back, under [WithRollbackError] or
// [WithRollbackWait]. It has two fields of type time.Duration: Step, how far
// the clock moved, and Behind, how long it will take to catch up.
type ClockError = engine.ClockError
