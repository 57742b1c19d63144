// Package layout holds the arithmetic and the text form behind core.Layout.
package layout

import (
	"math/bits"
	"time"
)

// Spec says how the bits of an ID are shared out. Time is always the highest
// field, which is what makes IDs increase.
type Spec struct {
	EpochMillis int64
	Tick        time.Duration // a whole number of microseconds
	TimeBits    int
	NodeBits    int
	SeqBits     int
	SeqFirst    bool // the sequence stands above the node

	WorkerBits  int  // the worker's share of NodeBits; 0 if the node is not split
	WorkerFirst bool // the worker stands above the datacenter
}

// Default is 41 bits of milliseconds since 2024, 10 of node and 12 of sequence.
func Default() Spec {
	return Spec{EpochMillis: 1704067200000, Tick: time.Millisecond, TimeBits: 41, NodeBits: 10, SeqBits: 12}
}

// Mask returns the largest value of a field of the given width.
func Mask(width int) int64 { return 1<<width - 1 }

// Epoch returns the start of tick 0.
func (s Spec) Epoch() time.Time { return time.UnixMilli(s.EpochMillis).UTC() }

// End returns the first instant that the time field cannot hold.
func (s Spec) End() time.Time { return s.TimeOf(s.MaxTick() + 1) }

// MaxTick returns the last tick.
func (s Spec) MaxTick() int64 { return Mask(s.TimeBits) }

// MaxNode returns the highest node.
func (s Spec) MaxNode() int { return int(Mask(s.NodeBits)) }

// TimeShift returns the position of the time field's lowest bit.
func (s Spec) TimeShift() int { return s.NodeBits + s.SeqBits }

// NodeShift returns the position of the node field's lowest bit.
func (s Spec) NodeShift() int {
	if s.SeqFirst {
		return 0
	}
	return s.SeqBits
}

// SeqShift returns the position of the sequence field's lowest bit.
func (s Spec) SeqShift() int {
	if s.SeqFirst {
		return s.NodeBits
	}
	return 0
}

// SplitShifts returns the positions of the datacenter and the worker in a node.
func (s Spec) SplitShifts() (datacenter, worker int) {
	if s.WorkerFirst {
		return 0, s.NodeBits - s.WorkerBits
	}
	return s.WorkerBits, 0
}

// Micros returns the microseconds from the epoch to t.
func (s Spec) Micros(t time.Time) int64 {
	const limit = 1 << 42 // seconds: 139,000 years, well inside what UnixMicro holds
	if sec := t.Unix(); sec > limit || sec < -limit {
		t = time.Unix(max(min(sec, limit), -limit), 0)
	}
	return t.UnixMicro() - s.EpochMillis*1000
}

// TickAt returns the tick that holds the given microsecond since the epoch.
// It is negative before the epoch.
func (s Spec) TickAt(micros int64) int64 {
	tick := s.Tick.Microseconds()
	if micros < 0 {
		micros -= tick - 1
	}
	return micros / tick
}

// TickOf returns the tick that holds t.
func (s Spec) TickOf(t time.Time) int64 { return s.TickAt(s.Micros(t)) }

// TimeOf returns the start of a tick that is not negative.
func (s Spec) TimeOf(tick int64) time.Time {
	// A wide time field outlasts a time.Duration, so multiply in 128 bits.
	const maxSeconds = 1 << 60
	sec, micros := uint64(maxSeconds), uint64(0)
	if hi, lo := bits.Mul64(uint64(tick), uint64(s.Tick.Microseconds())); hi < 1e6 {
		sec, micros = bits.Div64(hi, lo, 1e6)
	}
	return time.Unix(int64(min(sec, maxSeconds))+s.EpochMillis/1000, int64(micros)*1e3+s.EpochMillis%1000*1e6).UTC()
}
