package run

import (
	"fmt"
	"strings"
	"time"

	"github.com/snowkey-go/snowkey/core"
)

// Bits is a layout in the terms that SQL needs.
type Bits struct {
	Layout      string
	EpochMicros int64
	TickNanos   int64
	Time        Field
	Node        Field
	Seq         Field
}

// Field is a run of bits in an ID.
type Field struct {
	Width int
	Shift int
}

// Max returns the field's highest value.
func (f Field) Max() int64 { return 1<<f.Width - 1 }

// LayoutBits checks that a layout can serve a migration.
func LayoutBits(text string) (Bits, error) {
	var layout core.Layout
	if text != "" {
		var err error
		if layout, err = core.ParseLayout(text); err != nil {
			return Bits{}, err
		}
	}
	tick, node, seq := layout.Fields()
	var problem string
	switch now := time.Now(); {
	case node.Bits < 2:
		problem = "has fewer than 2 node bits, and the migration takes two nodes for itself"
	case layout.Epoch().After(now):
		problem = "has its epoch in the future"
	case !layout.End().After(now):
		problem = "ran out on " + layout.End().Format(time.DateOnly)
	}
	if problem != "" {
		return Bits{}, fmt.Errorf("the layout %s %s: choose another", layout, problem)
	}
	field := func(f core.Field) Field { return Field{Width: f.Bits, Shift: f.Shift} }
	return Bits{
		Layout: layout.String(), EpochMicros: layout.Epoch().UnixMicro(), TickNanos: layout.Tick().Nanoseconds(),
		Time: field(tick), Node: field(node), Seq: field(seq),
	}, nil
}

// EarlierLayout returns the layout with its epoch moved to the start of the year of earliest, if
// that leaves it at least ten years to run.
func EarlierLayout(text string, earliest time.Time) string {
	_, rest, _ := strings.Cut(text, ",")
	layout, err := core.ParseLayout(fmt.Sprintf("epoch=%d-01-01,%s", earliest.Year(), rest))
	if earliest.IsZero() || err != nil || layout.End().Before(time.Now().AddDate(10, 0, 0)) {
		return ""
	}
	return layout.String()
}

// LayoutDiffers returns the blocker for a layout that is not that of the map.
func LayoutDiffers(given, earlier string) Finding {
	return Finding{
		Code:    "layout_differs",
		Object:  "layout " + given,
		Problem: "differs from that of the IDs that an earlier attempt gave out",
		Fix:     `Use that layout, or forget those IDs with "snowkey migrate rollback --purge".`,
		Flags:   []string{"--layout " + earlier},
	}
}
