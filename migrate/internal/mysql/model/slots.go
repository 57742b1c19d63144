package model

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// Slots does the arithmetic of one node's IDs. A slot numbers them in their order: it is a tick
// followed by a sequence number.
type Slots struct {
	run.Bits
	node int64
}

// SeedSlots returns the slots of the node that old rows take.
func SeedSlots(bits run.Bits) Slots { return Slots{bits, bits.Node.Max()} }

// TriggerSlots returns the slots of the node that the old application's new rows take.
func TriggerSlots(bits run.Bits) Slots { return Slots{bits, bits.Node.Max() - 1} }

// TickMicros returns the length of a tick in microseconds.
func (s Slots) TickMicros() int64 { return s.TickNanos / 1000 }

// Last returns the highest slot that the layout has room for.
func (s Slots) Last() int64 { return s.Time.Max()<<s.Seq.Width | s.Seq.Max() }

// At returns the first slot of the tick that holds a time in Unix microseconds, or of the epoch.
func (s Slots) At(micros int64) int64 {
	return max(micros-s.EpochMicros, 0) / s.TickMicros() << s.Seq.Width
}

// AtSQL is At for an SQL expression.
func (s Slots) AtSQL(micros string) string {
	return fmt.Sprintf("(GREATEST(%s - (%d), 0) DIV %d << %d)", micros, s.EpochMicros, s.TickMicros(), s.Seq.Width)
}

// ID returns the ID of a slot.
func (s Slots) ID(slot int64) int64 {
	return slot>>s.Seq.Width<<s.Time.Shift | s.node<<s.Node.Shift | slot&s.Seq.Max()<<s.Seq.Shift
}

// IDSQL is ID for an SQL expression.
func (s Slots) IDSQL(slot string) string {
	return fmt.Sprintf("(%[1]s >> %[2]d << %[3]d | %[4]d | (%[1]s & %[5]d) << %[6]d)",
		slot, s.Seq.Width, s.Time.Shift, s.node<<s.Node.Shift, s.Seq.Max(), s.Seq.Shift)
}

// OfSQL returns the slot of an ID.
func (s Slots) OfSQL(id string) string {
	return fmt.Sprintf("(%[1]s >> %[2]d << %[3]d | %[1]s >> %[4]d & %[5]d)",
		id, s.Time.Shift, s.Seq.Width, s.Seq.Shift, s.Seq.Max())
}

// HasSQL returns the test for an ID of this node.
func (s Slots) HasSQL(id string) string {
	return fmt.Sprintf("(%s >> %d & %d) = %d", id, s.Node.Shift, s.Node.Max(), s.node)
}
