package expr

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Bits writes a layout as SQL. The layout's top node is for old rows, and the next for next_id.
// What next_id and the shortcuts use is qualified, since they run on the caller's search path.
type Bits model.Bits

func (b Bits) SeedNode() int64 { return b.Node.Max() }
func (b Bits) SQLNode() int64  { return b.Node.Max() - 1 }

// Slot returns the first slot of the tick that holds a time in Unix microseconds.
func (b Bits) Slot(micros string) string {
	elapsed := Op("("+micros+")::bigint", "-", fmt.Sprintf("(%d)", b.EpochMicros))
	return Op(Op(elapsed, "/", fmt.Sprint(b.TickNanos/1000)), "<<", fmt.Sprint(b.Seq.Width))
}

func (b Bits) Tick(slot string) string { return Op(slot, ">>", fmt.Sprint(b.Seq.Width)) }

func (b Bits) ID(slot string, node int64) string {
	seq := Op(slot, "&", fmt.Sprint(b.Seq.Max()))
	if b.Seq.Shift > 0 {
		seq = Op(seq, "<<", fmt.Sprint(b.Seq.Shift))
	}
	return Op(Op(Op(b.Tick(slot), "<<", fmt.Sprint(b.Time.Shift)), "|", fmt.Sprint(node<<b.Node.Shift)), "|", seq)
}

func (b Bits) SlotOf(id string) string {
	return fmt.Sprintf("(((%[1]s >> %d) << %d) | ((%[1]s >> %[4]d) & %d))", id, b.Time.Shift, b.Seq.Width, b.Seq.Shift, b.Seq.Max())
}

func (b Bits) HasNode(id string, node int64) string {
	return fmt.Sprintf("((%s >> %d) & %d) = %d", id, b.Node.Shift, b.Node.Max(), node)
}

func (b Bits) LastSlot() int64 { return b.Time.Max()<<b.Seq.Width | b.Seq.Max() }

// Op applies a built-in operator, whatever the search path.
func Op(left, operator, right string) string {
	return "(" + left + " OPERATOR(pg_catalog." + operator + ") " + right + ")"
}
