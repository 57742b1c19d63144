package core_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestPublishedIDsDecode(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		f := strings.Split(strings.TrimSpace(line), "\t")
		id, err := sqltype.Parse(f[1])
		if err != nil {
			t.Fatal(err)
		}
		p := parse(t, f[2]).Decode(id)
		if got, want := fmt.Sprint(p.Time.UnixMilli(), p.Node, p.Sequence), strings.Join(f[3:], " "); got != want {
			t.Errorf("%s: got %s, want %s", f[0], got, want)
		}
	}
}

// layoutTexts maps input to the canonical form, which lease tables store and
// which therefore must never change.
var layoutTexts = map[string]string{
	"default":   "epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12",
	" Twitter ": "epoch=2010-11-04T01:42:54.657Z,tick=1ms,time=41,datacenter=5,worker=5,seq=12",
	"discord":   "epoch=2015-01-01,tick=1ms,time=41,node=10,seq=12",
	"sonyflake": "epoch=2014-09-01,tick=10ms,time=39,seq=8,node=16",

	"epoch=0, time=41, node=12, seq=10":                      "epoch=1970-01-01,tick=1ms,time=41,node=12,seq=10",
	"time=50,node=0,seq=13,tick=250µs,epoch=2024-01-01":      "epoch=2024-01-01,tick=250us,time=50,node=0,seq=13",
	"epoch=2024-01-01T02:00:00+02:00,time=41,node=10,seq=12": "epoch=2024-01-01,tick=1ms,time=41,node=10,seq=12",
	"epoch=1577808548000,time=41,seq=12,worker=7,datacenter=3": "epoch=2019-12-31T16:09:08Z,tick=1ms," +
		"time=41,seq=12,worker=7,datacenter=3",
	"epoch=2024-01-01,tick=1h,time=62,node=0,seq=1": "epoch=2024-01-01,tick=1h0m0s,time=62,node=0,seq=1",
}

func TestLayoutText(t *testing.T) {
	for text, want := range layoutTexts {
		if l := parse(t, text); l.String() != want || parse(t, want) != l {
			t.Errorf("%q is %s, want %s", text, l, want)
		}
	}
	if parse(t, "epoch=1704067200000,time=41,node=10,seq=12") != (core.Layout{}) {
		t.Error("the default layout, spelled out, differs from the zero Layout")
	}
}

func TestLayoutFromJSONAndFlag(t *testing.T) {
	var config struct{ Layout core.Layout }
	if err := json.Unmarshal([]byte(`{"Layout":"sonyflake"}`), &config); err != nil {
		t.Fatal(err)
	}
	out, err := json.Marshal(config)
	if want := `{"Layout":"` + layoutTexts["sonyflake"] + `"}`; err != nil || string(out) != want {
		t.Errorf("got %s, %v; want %s", out, err, want)
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.TextVar(&config.Layout, "layout", core.Layout{}, "")
	if err := flags.Parse([]string{"-layout", "discord"}); err != nil || config.Layout != parse(t, "discord") {
		t.Errorf("got %v, %v", config.Layout, err)
	}
	if config.Layout.UnmarshalText([]byte("nope")) == nil || config.Layout != parse(t, "discord") {
		t.Error("bad text must fail and change nothing")
	}
}

func TestLayoutRefused(t *testing.T) {
	const fields = ",time=41,node=10,seq=12"
	for text, want := range map[string]string{
		"":                                         "want default, twitter",
		"snowflake":                                "want default, twitter",
		"time=41,node=10,seq=12":                   "no epoch",
		"epoch=0,time=42,node=10,seq=12":           "take 64 bits",
		"epoch=0,node=10,time=41,seq=12":           "highest bits to the lowest",
		"epoch=0,time=41,worker=5,seq=12":          "side by side",
		"epoch=0,time=41,node=10,seq=0":            `seq="0"`,
		"epoch=0,time=41,node=-1,seq=12":           `node="-1"`,
		"epoch=0,time=20,node=32,seq=1":            "at most 31 bits",
		"epoch=0,epoch=0" + fields:                 "epoch is given twice",
		"epoch=0,machine=3" + fields:               `unknown field "machine"`,
		"epoch=0,tick=1" + fields:                  `tick="1"`,
		"epoch=0,tick=1500ns" + fields:             "whole microseconds",
		"epoch=1577808548" + fields:                "multiply seconds by 1000",
		"epoch=01/02/2024" + fields:                "want a date",
		"epoch=1969-12-31" + fields:                "from 1970",
		"epoch=2024-01-01T00:00:00.0001Z" + fields: "whole milliseconds",
	} {
		_, err := core.ParseLayout(text)
		wantError(t, err, core.ErrInvalidLayout, want)
	}
}

func FuzzParseLayout(f *testing.F) {
	for text := range layoutTexts {
		f.Add(text, int64(math.MaxInt64))
	}
	f.Fuzz(func(t *testing.T, text string, n int64) {
		l, err := core.ParseLayout(text)
		if err != nil {
			if !errors.Is(err, core.ErrInvalidLayout) {
				t.Fatal(err)
			}
			return
		}
		if parse(t, l.String()) != l {
			t.Fatalf("%s does not round-trip", l)
		}
		tick, _, _ := l.Fields()
		id := sqltype.ID(n & (1<<(tick.Shift+tick.Bits) - 1))
		at := l.Decode(id).Time
		if at.Before(l.Epoch()) || at.After(l.End()) {
			t.Fatalf("%d decodes to %v, outside the layout", id, at)
		}
		if first, last := l.Bounds(at, at.Add(1)); at.Unix() < 1<<40 && (id < first || id > last) {
			t.Fatalf("%d is outside %d to %d, the bounds of its own time", id, first, last)
		}
	})
}

func TestDatacenterAndWorker(t *testing.T) {
	for fields, want := range map[string]int{"datacenter=3,worker=7": 5<<7 | 99, "worker=7,datacenter=3": 99<<3 | 5} {
		l := parse(t, "epoch=2024-01-01,time=41,"+fields+",seq=12")
		node, err := l.Node(5, 99)
		if err != nil || node != want {
			t.Fatalf("%s: got %d, %v; want %d", fields, node, err, want)
		}
		p := l.Decode(next(t, newGenerator(t, node, core.WithLayout(l))))
		if p.Datacenter != 5 || p.Worker != 99 || p.Node != node {
			t.Errorf("%s: decoded %+v", fields, p)
		}
		_, err = l.Node(8, 0)
		wantError(t, err, core.ErrInvalidNode, "datacenters 0 to 7 and workers 0 to 127")
	}
	_, err := core.Layout{}.Node(0, 0)
	wantError(t, err, core.ErrInvalidNode, "no datacenter")
}

func TestBounds(t *testing.T) {
	var l core.Layout
	at := func(d time.Duration) time.Time { return l.Epoch().Add(d) }
	const ms = time.Millisecond
	for _, c := range []struct {
		from, to    time.Time
		first, last sqltype.ID
	}{
		{at(ms), at(3 * ms), 1 << 22, 3<<22 - 1},
		{at(ms + 1), at(3*ms + 1), 1 << 22, 4<<22 - 1},
		{time.Time{}, time.Unix(1<<60, 0), 0, math.MaxInt64},
		{time.Time{}, at(0), 1, 0},
		{l.End(), l.End().Add(time.Hour), 1, 0},
		{at(ms + 5), at(ms + 5), 1, 0},
		{at(2 * ms), at(ms), 1, 0},
	} {
		if first, last := l.Bounds(c.from, c.to); first != c.first || last != c.last {
			t.Errorf("%v to %v: got %d, %d; want %d, %d", c.from, c.to, first, last, c.first, c.last)
		}
	}
	if got := l.End().Format(time.RFC3339Nano); got != "2093-09-06T15:47:35.552Z" {
		t.Errorf("the default layout ends at %s", got)
	}
}
