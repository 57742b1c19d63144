package core

import (
	"cmp"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/internal/layout"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Layout says how the bits of an ID are shared between time, node and
// sequence. Layouts are values, and equal ones compare equal with ==.
//
// The zero Layout is the default: 41 bits of milliseconds since
// 2024-01-01T00:00:00Z, 10 of node and 12 of sequence.
type Layout struct {
	custom layout.Spec // zero for the default, so that it has one representation
}

func (l Layout) spec() layout.Spec { return cmp.Or(l.custom, layout.Default()) }

func layoutOf(s layout.Spec) Layout {
	if s == layout.Default() {
		return Layout{}
	}
	return Layout{custom: s}
}

// ParseLayout reads a preset (default, twitter, discord or sonyflake), or a
// list whose widths stand in bit order, high to low:
//
//	epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12
//	epoch=1577808548000,time=41,datacenter=5,worker=5,seq=12
//
// The epoch is a date, an RFC 3339 time or Unix milliseconds. The tick is 1ms
// if left out. Errors match [ErrInvalidLayout]. A layout that has run out, or
// has not begun, parses and decodes; it is [New] that refuses it.
func ParseLayout(s string) (Layout, error) {
	spec, err := layout.Parse(s)
	if err != nil {
		return Layout{}, err
	}
	return layoutOf(spec), nil
}

// String returns the full list of fields, which [ParseLayout] reads back.
func (l Layout) String() string { return l.spec().String() }

// MarshalText returns what [Layout.String] does.
func (l Layout) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads what [ParseLayout] does, and changes nothing on an error.
func (l *Layout) UnmarshalText(text []byte) error {
	parsed, err := ParseLayout(string(text))
	if err == nil {
		*l = parsed
	}
	return err
}

// Epoch returns the time from which ticks are counted, in UTC.
func (l Layout) Epoch() time.Time { return l.spec().Epoch() }

// Tick returns the unit of the time field: a whole number of microseconds.
func (l Layout) Tick() time.Duration { return l.spec().Tick }

// End returns the time at which the layout runs out, in UTC.
func (l Layout) End() time.Time { return l.spec().End() }

// MaxNode returns the highest node: 1023 in the default layout.
func (l Layout) MaxNode() int { return l.spec().MaxNode() }

// Field is the place of one value in an ID: id>>Shift & (1<<Bits - 1).
type Field struct {
	Bits  int // the width
	Shift int // the position of the lowest bit
}

func (f Field) of(n int64) int64 { return n >> f.Shift & layout.Mask(f.Bits) }

// Fields returns the places of the time, the node and the sequence, for
// building or decoding IDs elsewhere, such as in SQL.
func (l Layout) Fields() (tick, node, sequence Field) {
	s := l.spec()
	return Field{s.TimeBits, s.TimeShift()}, Field{s.NodeBits, s.NodeShift()}, Field{s.SeqBits, s.SeqShift()}
}

// SplitsNode reports whether the node is made of a datacenter and a worker.
func (l Layout) SplitsNode() bool { return l.spec().WorkerBits > 0 }

// nodeFields returns the places of the datacenter and the worker in a node.
func (l Layout) nodeFields() (datacenter, worker Field) {
	s := l.spec()
	datacenterShift, workerShift := s.SplitShifts()
	return Field{s.NodeBits - s.WorkerBits, datacenterShift}, Field{s.WorkerBits, workerShift}
}

// Node returns the node, for [New], of a worker in a datacenter. Errors match
// [ErrInvalidNode].
func (l Layout) Node(datacenter, worker int) (int, error) {
	if !l.SplitsNode() {
		return 0, fmt.Errorf("%w: layout %s has no datacenter and worker; use a plain node number", ErrInvalidNode, l)
	}
	d, w := l.nodeFields()
	if datacenter < 0 || int64(datacenter) > layout.Mask(d.Bits) || worker < 0 || int64(worker) > layout.Mask(w.Bits) {
		return 0, fmt.Errorf("%w: datacenter %d, worker %d; the layout has datacenters 0 to %d and workers 0 to %d",
			ErrInvalidNode, datacenter, worker, layout.Mask(d.Bits), layout.Mask(w.Bits))
	}
	return datacenter<<d.Shift | worker<<w.Shift, nil
}

// Parts are the fields of an ID.
type Parts struct {
	Time     time.Time // the start of the ID's tick, in UTC
	Node     int
	Sequence int

	// Datacenter and Worker are the two halves of Node if the layout splits
	// it, and otherwise zero.
	Datacenter, Worker int
}

// Decode takes an ID apart. An ID does not record its layout, so one made with
// another layout decodes to wrong values. Bits above the time field are ignored.
func (l Layout) Decode(id sqltype.ID) Parts {
	tick, node, sequence := l.Fields()
	n := int64(id)
	p := Parts{Time: l.spec().TimeOf(tick.of(n)), Node: int(node.of(n)), Sequence: int(sequence.of(n))}
	if l.SplitsNode() {
		d, w := l.nodeFields()
		p.Datacenter, p.Worker = int(d.of(node.of(n))), int(w.of(node.of(n)))
	}
	return p
}

// Bounds returns the lowest and the highest ID of the period that starts at
// from and ends just before to, for "id BETWEEN first AND last". A tick that
// the period only partly covers is included. If the period is empty, or lies
// outside the layout's life, first is greater than last.
func (l Layout) Bounds(from, to time.Time) (first, last sqltype.ID) {
	s := l.spec()
	low, high := max(s.TickOf(from), 0), min(s.TickOf(to.Add(-1)), s.MaxTick())
	if !from.Before(to) || low > high {
		return 1, 0
	}
	shift := s.TimeShift()
	return sqltype.ID(low << shift), sqltype.ID(high<<shift | layout.Mask(shift))
}
