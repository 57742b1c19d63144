package expr

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Bits writes the arithmetic of a layout as SQL.
//
// A slot numbers the IDs of one node in their order: it is a tick followed by a sequence number.
type Bits run.Bits

// SeedNode returns the node of the IDs that old rows get.
func (b Bits) SeedNode() int64 { return b.Node.Max() }

// SQLNode returns the node of the IDs that snowkey.next_id() makes.
func (b Bits) SQLNode() int64 { return b.Node.Max() - 1 }

// TickMicros returns the length of a tick in microseconds.
func (b Bits) TickMicros() int64 { return b.TickNanos / 1000 }

// LastSlot returns the highest slot that the layout has room for.
func (b Bits) LastSlot() int64 { return b.Time.Max()<<b.Seq.Width | b.Seq.Max() }

// Slot returns the first slot of the tick that holds a time in Unix microseconds.
func (b Bits) Slot(micros string) string {
	tick := fmt.Sprintf("((%s)::bigint - (%d)) / %d", micros, b.EpochMicros, b.TickMicros())
	return fmt.Sprintf("((%s) << %d)", tick, b.Seq.Width)
}

// ID returns the ID that a slot has on a node.
func (b Bits) ID(slot string, node int64) string {
	tick := fmt.Sprintf("(%s >> %d) << %d", slot, b.Seq.Width, b.Time.Shift)
	seq := fmt.Sprintf("(%s & %d) << %d", slot, b.Seq.Max(), b.Seq.Shift)
	return fmt.Sprintf("((%s) | %d | (%s))", tick, node<<b.Node.Shift, seq)
}

// SlotOf returns the slot of an ID.
func (b Bits) SlotOf(id string) string {
	tick := fmt.Sprintf("(%s >> %d) << %d", id, b.Time.Shift, b.Seq.Width)
	seq := fmt.Sprintf("(%s >> %d) & %d", id, b.Seq.Shift, b.Seq.Max())
	return fmt.Sprintf("((%s) | (%s))", tick, seq)
}

// HasNode returns the test for an ID of a node.
func (b Bits) HasNode(id string, node int64) string {
	return fmt.Sprintf("((%s >> %d) & %d) = %d", id, b.Node.Shift, b.Node.Max(), node)
}
