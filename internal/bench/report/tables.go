package report

import (
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

var keyKinds = []string{Snowkey, Serial, UUIDv7, UUIDv4, UUIDText}

// tables returns what stands between each pair of the page's markers.
func (r *reader) tables() map[string]string {
	return map[string]string{
		"targets":     r.targets(),
		"comparisons": r.comparisons(),
		"generator":   r.generator(),
		"sustained":   r.sustained(),
		"burst":       r.burst(),
		"json":        r.timesAndAllocs(Bwmarrin, Encode, Decode),
		"orm":         r.timesAndAllocs(Preset, createCases(Postgres, SQLite)...),
		"inserts":     r.inserts(),
		"machine":     r.machine(),
	}
}

func (r *reader) generator() string {
	t := newTable("Generator", "1 goroutine", "100 goroutines", "Allocations")
	for _, c := range []string{Snowkey, BareSwap, Bwmarrin, Sonyflake, XID, ULID, UUIDv7} {
		t.row(c, duration(r.get(NextAlone, c, Nanos)), duration(r.get(NextShared, c, Nanos)), number(r.allocs(NextAlone, c)))
	}
	return t.String()
}

func (r *reader) sustained() string {
	t := newTable("Generator", "IDs/ms, 1 goroutine", "Cores", "IDs/ms, 100 goroutines", "Cores")
	for _, c := range []string{Snowkey, Bwmarrin} {
		cells := []string{c}
		for _, name := range []string{SustainedAlone, SustainedShared} {
			cells = append(cells, humanize.Comma(int64(math.Round(1e6/r.get(name, c, Nanos)))), decimal(r.get(name, c, Cores)))
		}
		t.row(cells...)
	}
	return t.String()
}

func (r *reader) burst() string {
	t := newTable("Generator", "Time", "Last ID ahead of the clock by")
	t.row(Snowkey, duration(BurstSize*r.get(Burst, Snowkey, Nanos)), duration(1e6*r.get(Burst, Snowkey, AheadMillis)))
	t.row(Bwmarrin, duration(BurstSize*r.get(Burst, Bwmarrin, Nanos)), "never ahead")
	return t.String()
}

func (r *reader) timesAndAllocs(other string, cases ...string) string {
	t := newTable("Work", Snowkey, "Allocations", other, "Allocations")
	for _, name := range cases {
		t.row(name, duration(r.get(name, Snowkey, Nanos)), number(r.allocs(name, Snowkey)),
			duration(r.get(name, other, Nanos)), number(r.allocs(name, other)))
	}
	return t.String()
}

func (r *reader) inserts() string {
	t := newTable("Key", "Time", "Index", "Table")
	for _, c := range keyKinds {
		t.row(c, duration(InsertedRows*r.get(Inserts, c, Nanos)),
			mebibytes(r.get(Inserts, c, IndexMiB)), mebibytes(r.get(Inserts, c, TableMiB)))
	}
	return t.String()
}

// machine has a row for each day and machine on which parts were run.
func (r *reader) machine() string {
	t := newTable("Parts", "Date", "Machine", "Versions")
	for rest := slices.Clone(r.results); len(rest) > 0; {
		first := rest[0]
		var names, versions []string
		rest = slices.DeleteFunc(rest, func(p Part) bool {
			same := p.Date == first.Date && p.Machine == first.Machine
			if same {
				names, versions = append(names, p.Name), append(versions, p.Versions...)
			}
			return same
		})
		slices.Sort(versions)
		t.row(strings.Join(names, ", "), first.Date, first.Machine, strings.Join(slices.Compact(versions), ", "))
	}
	return t.String()
}
