package layout

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrInvalid matches every error from Parse.
var ErrInvalid = errors.New("core: invalid layout")

const (
	maxBits      = 63
	maxFieldBits = 31 // nodes and sequences are ints, also on 32-bit machines
)

func preset(name string) (string, bool) {
	switch name {
	case "default":
		return Default().String(), true
	case "twitter":
		return "epoch=1288834974657,time=41,datacenter=5,worker=5,seq=12", true
	case "discord": // its 42nd time bit is the sign bit, and stays clear until 2084
		return "epoch=2015-01-01,time=41,node=10,seq=12", true
	case "sonyflake":
		return "epoch=2014-09-01,tick=10ms,time=39,seq=8,node=16", true
	}
	return "", false
}

// Parse reads a preset's name or a list of fields.
func Parse(text string) (Spec, error) {
	list, ok := preset(strings.ToLower(strings.TrimSpace(text)))
	if !ok {
		list = text
	}
	s, err := parseList(list)
	if err != nil {
		return Spec{}, fmt.Errorf("%w %.120q: %w", ErrInvalid, text, err)
	}
	return s, nil
}

func parseList(list string) (Spec, error) {
	if !strings.Contains(list, "=") {
		return Spec{}, fmt.Errorf("want default, twitter, discord, sonyflake, or a list such as %s", Default())
	}
	s := Spec{Tick: time.Millisecond}
	var seen, order []string
	widths := map[string]int{}
	for item := range strings.SplitSeq(list, ",") {
		key, value, _ := strings.Cut(item, "=")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		if slices.Contains(seen, key) {
			return Spec{}, fmt.Errorf("%s is given twice", key)
		}
		seen = append(seen, key)
		var err error
		switch key {
		case "epoch":
			s.EpochMillis, err = parseEpoch(value)
		case "tick":
			s.Tick, err = parseTick(value)
		case "time", "node", "datacenter", "worker", "seq":
			widths[key], err = parseWidth(key, value)
			order = append(order, key)
		default:
			err = fmt.Errorf("unknown field %.20q; want epoch, tick, time, node, datacenter, worker or seq", key)
		}
		if err != nil {
			return Spec{}, err
		}
	}
	if !slices.Contains(seen, "epoch") {
		return Spec{}, errors.New("it has no epoch; add one such as epoch=2024-01-01")
	}
	return s.withFields(order, widths)
}

func (s Spec) withFields(order []string, widths map[string]int) (Spec, error) {
	switch strings.Join(order, ",") {
	case "time,node,seq", "time,datacenter,worker,seq", "time,worker,datacenter,seq",
		"time,seq,node", "time,seq,datacenter,worker", "time,seq,worker,datacenter":
	default:
		return Spec{}, errors.New("want the widths from the highest bits to the lowest: time, then node and seq " +
			"in either order; datacenter and worker, side by side, may stand for node")
	}
	s.TimeBits, s.SeqBits, s.WorkerBits = widths["time"], widths["seq"], widths["worker"]
	s.NodeBits = widths["node"] + widths["datacenter"] + s.WorkerBits
	s.SeqFirst = order[1] == "seq"
	s.WorkerFirst = slices.Index(order, "worker") < slices.Index(order, "datacenter")
	if total := s.TimeBits + s.TimeShift(); total > maxBits {
		return Spec{}, fmt.Errorf("its fields take %d bits, and a positive 64-bit ID has %d", total, maxBits)
	}
	if max(s.NodeBits, s.SeqBits) > maxFieldBits {
		return Spec{}, fmt.Errorf("the node and the sequence may each take at most %d bits", maxFieldBits)
	}
	return s, nil
}

func parseWidth(key, value string) (int, error) {
	least := 1
	if key == "node" {
		least = 0
	}
	n, err := strconv.ParseUint(value, 10, 8)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("%s=%.20q: want a number of bits from %d to %d", key, value, least, maxBits)
	}
	return int(n), nil
}

func parseTick(value string) (time.Duration, error) {
	d, err := time.ParseDuration(value)
	if err != nil || d <= 0 || d > time.Hour || d%time.Microsecond != 0 {
		return 0, fmt.Errorf("tick=%.20q: want whole microseconds from 1us to 1h, such as 1ms or 10ms", value)
	}
	return d, nil
}

func parseEpoch(value string) (int64, error) {
	t, err := time.Parse(time.DateOnly, value)
	if err != nil {
		t, err = time.Parse(time.RFC3339, value)
	}
	if ms, numErr := strconv.ParseInt(value, 10, 64); numErr == nil {
		// Unix seconds, or 20240101, would pass silently as a day in the early 1970s.
		if ms > 0 && ms < 1e11 {
			return 0, fmt.Errorf("epoch=%d is too small for Unix milliseconds; "+
				"multiply seconds by 1000, or write a date such as 2024-01-01", ms)
		}
		t, err = time.UnixMilli(ms), nil
	}
	switch {
	case err != nil:
		return 0, fmt.Errorf("epoch=%.40q: want a date, an RFC 3339 time or Unix milliseconds", value)
	case t.Unix() < 0 || !t.Before(time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)):
		return 0, fmt.Errorf("epoch=%.40q: want a time from 1970 to 9999", value)
	case t.Nanosecond()%1e6 != 0:
		return 0, fmt.Errorf("epoch=%.40q: want whole milliseconds", value)
	}
	return t.UnixMilli(), nil
}

// String returns the full list of fields. Lease tables store it, so every
// later release must parse it.
func (s Spec) String() string {
	epoch := strings.TrimSuffix(s.Epoch().Format(time.RFC3339Nano), "T00:00:00Z")
	tick := strings.Replace(s.Tick.String(), "µ", "u", 1)
	upper, lower := fmt.Sprint("node=", s.NodeBits), fmt.Sprint("seq=", s.SeqBits)
	if datacenterBits := s.NodeBits - s.WorkerBits; s.WorkerFirst {
		upper = fmt.Sprintf("worker=%d,datacenter=%d", s.WorkerBits, datacenterBits)
	} else if s.WorkerBits > 0 {
		upper = fmt.Sprintf("datacenter=%d,worker=%d", datacenterBits, s.WorkerBits)
	}
	if s.SeqFirst {
		upper, lower = lower, upper
	}
	return fmt.Sprintf("epoch=%s,tick=%s,time=%d,%s,%s", epoch, tick, s.TimeBits, upper, lower)
}
