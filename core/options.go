package core

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/internal/engine"
)

// Option configures a generator. Pass it to [New], or to lease.WithGenerator.
type Option func(*engine.Config) error

// WithLayout sets the layout, which must be the same for every generator that
// writes to a table.
func WithLayout(l Layout) Option {
	return func(c *engine.Config) error {
		c.Spec = l.spec()
		return nil
	}
}

// WithRollbackWait makes calls wait, for up to limit, when the clock has
// stepped back behind an ID already issued. If that would take longer they
// fail at once with a [*ClockError]. By default the generator carries on.
func WithRollbackWait(limit time.Duration) Option {
	return func(c *engine.Config) error {
		if limit < 0 {
			return fmt.Errorf("core: WithRollbackWait(%v): the limit must not be negative", limit)
		}
		c.StopOnRollback, c.RollbackWait = true, limit
		return nil
	}
}

// WithRollbackError makes calls fail with a [*ClockError] while the clock is
// behind an ID already issued. By default the generator carries on.
func WithRollbackError() Option { return WithRollbackWait(0) }

// WithExhaustionError makes calls fail with [ErrSequenceExhausted] when a
// tick's sequence is used up. By default they sleep until the next tick.
func WithExhaustionError() Option {
	return func(c *engine.Config) error {
		c.FailOnExhaustion = true
		return nil
	}
}

// Clock is a generator's source of time. Its methods are called concurrently.
type Clock interface {
	// Now returns the wall-clock time, which may step in either direction.
	Now() time.Time
	// Monotonic returns the time since some fixed moment. It never steps.
	Monotonic() time.Duration
	// Sleep returns nil once d has passed, or ctx's error if that ends first.
	Sleep(ctx context.Context, d time.Duration) error
}

// WithClock replaces the system clock, for tests. Generators share their state
// only if their clocks are equal (==), so each test starts afresh.
func WithClock(clock Clock) Option {
	return func(c *engine.Config) error {
		if clock == nil {
			return errors.New("core: WithClock(nil): pass a clock, or leave the option out")
		}
		c.Clock = clock
		return nil
	}
}
