// Package core makes Snowflake IDs: positive 64-bit integers that hold a time,
// a node and a sequence, and so sort by the time at which they were made.
//
// A [Generator] from [New] has a fixed node, which no other process may use at
// the same time. Package lease hands out nodes automatically. A [Layout] sets
// the widths of the fields, and decodes IDs. The package does no I/O.
package core

import (
	"context"
	"time"

	"github.com/snowkey-go/snowkey/internal/engine"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Generator issues strictly increasing IDs. It is safe for concurrent use.
// Get one from [New] or from lease.Open.
type Generator engine.Engine

func (g *Generator) engine() *engine.Engine { return (*engine.Engine)(g) }

// New returns a generator for a fixed node: 0 to 1023 in the default layout.
//
// Generators for one node and layout in one process share their state, so they
// never repeat each other. The first of them issues nothing until the next
// tick, so that a quick restart repeats nothing either.
func New(node int, opts ...Option) (*Generator, error) {
	cfg, err := engine.Configure(opts)
	if err != nil {
		return nil, err
	}
	e, err := engine.NewFixed(cfg, node)
	return (*Generator)(e), err
}

// Next returns a new ID. It takes no lock and allocates nothing. The context
// bounds waiting only: a call that need not wait succeeds even if it has ended.
func (g *Generator) Next(ctx context.Context) (sqltype.ID, error) { return g.engine().Next(ctx) }

// Fill sets every element of dst to a new ID, in increasing order. It is much
// faster than calling Next for each. On an error, dst is all zeros.
func (g *Generator) Fill(ctx context.Context, dst []sqltype.ID) error {
	return g.engine().Fill(ctx, dst)
}

// Close makes later calls fail with [ErrClosed], and frees a leased node. If
// that fails, or ctx has ended, the node is freed when its lease expires.
// Closing again does nothing.
func (g *Generator) Close(ctx context.Context) error { return g.engine().Close(ctx) }

// Layout returns the layout of the generator's IDs.
func (g *Generator) Layout() Layout { return layoutOf(g.engine().Spec()) }

// Stats is a snapshot of a generator, for metrics and health checks.
type Stats struct {
	Node  int           // -1 if the generator is closed, or is between two leases
	Ahead time.Duration // how far the last ID's time is ahead of the clock

	SequenceWaits     uint64 // times that a call waited because a tick was used up
	ClockWaits        uint64 // times that a call waited for a clock that had stepped back
	ClockStepsBack    uint64 // steps of the wall clock, of a millisecond or more
	ClockStepsForward uint64 // the same, forward; a suspend counts as one

	Leased         bool          // the generator came from lease.Open
	LeaseRemaining time.Duration // how long it can go on without the database
	LeaseWaits     uint64        // times that a call waited for a renewal
	LeaseError     error         // what went wrong in the latest renewal, or nil
	LeaseFailures  uint64        // attempts to renew that did not go through

	// Issued counts the IDs made since the generator was, with those of any other
	// generator in the process that has the same fixed node.
	Issued uint64
}

// Stats returns the generator's state and counters.
func (g *Generator) Stats() Stats { return Stats(g.engine().Stats()) }
