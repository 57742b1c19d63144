package report

import (
	"fmt"
	"math"
)

// estimate is a measured value, with the interval of its median if it has one.
type estimate struct{ value, low, high float64 }

func exactly(x float64) estimate { return estimate{x, x, x} }

func (e estimate) text(format func(float64) string) string {
	if e.low == e.high {
		return format(e.value)
	}
	return fmt.Sprintf("%s (%s to %s)", format(e.value), format(e.low), format(e.high))
}

// speedup is how many times as fast as the contender Snowkey is.
func (r *reader) speedup(name, contender string) estimate {
	return estimate{r.get(name, contender, ratio), r.get(name, contender, ratioLow), r.get(name, contender, ratioHigh)}
}

// overhead is how much longer than the contender Snowkey takes, as a fraction.
func (r *reader) overhead(name, contender string) estimate {
	s := r.speedup(name, contender)
	return estimate{1/s.value - 1, 1/s.high - 1, 1/s.low - 1}
}

// allocs counts whole allocations: a round also has a few of the runtime's own.
func (r *reader) allocs(name, contender string) float64 {
	return math.Round(r.get(name, contender, Allocs))
}

// shareOfLimit is a sustained rate over what the default layout allows.
func (r *reader) shareOfLimit(name, contender string) float64 {
	return 1e6 / r.get(name, contender, Nanos) / IDsPerMillisecond
}

type targetTable struct{ *table }

func (t targetTable) atLeast(what string, got estimate, bound float64, format func(float64) string) {
	t.add(what, got, "at least "+format(bound), got.value >= bound, format)
}

func (t targetTable) atMost(what string, got estimate, bound float64, format func(float64) string) {
	t.add(what, got, "at most "+format(bound), got.value <= bound, format)
}

func (t targetTable) add(what string, got estimate, target string, met bool, format func(float64) string) {
	verdict := "**missed**"
	if met {
		verdict = "met"
	}
	t.row(what, got.text(format), target, verdict)
}

func (r *reader) targets() string {
	t := targetTable{newTable("What", "Measured", "Target", "Result")}
	t.atMost("`Next`: time over a bare clock read and swap", r.overhead(NextAlone, BareSwap), 0.1, change)
	t.atMost("`Next`: allocations", exactly(r.allocs(NextAlone, Snowkey)), 0, number)
	t.atLeast("`Next`: speed against "+UUIDv7, r.speedup(NextAlone, UUIDv7), 5, times)
	t.atLeast("`Next`, 100 goroutines: speed against "+Bwmarrin, r.speedup(NextShared, Bwmarrin), 3, times)
	t.atLeast("Sustained, 1 goroutine: share of the layout's limit",
		exactly(r.shareOfLimit(SustainedAlone, Snowkey)), 0.97, percent)
	t.atLeast("Sustained, 100 goroutines: share of the layout's limit",
		exactly(r.shareOfLimit(SustainedShared, Snowkey)), 0.97, percent)
	t.atMost("Sustained, 1 goroutine: cores used", exactly(r.get(SustainedAlone, Snowkey, Cores)), 0.5, decimal)
	t.atLeast("Burst through `Fill`, borrowing time: speed against "+Bwmarrin, r.speedup(Burst, Bwmarrin), 50, times)
	for _, name := range createCases(Postgres) {
		t.atMost(name+": time over "+Preset, r.overhead(name, Preset), 0.03, change)
	}
	t.atMost("PostgreSQL: index size against "+UUIDv4,
		exactly(r.get(Inserts, Snowkey, IndexMiB)/r.get(Inserts, UUIDv4, IndexMiB)), 0.55, times)
	t.atLeast("PostgreSQL: insert speed against "+UUIDv4, r.speedup(Inserts, UUIDv4), 1.8, times)
	return t.String()
}

// comparisons are the figures that have no target, because one would measure only noise or the clock.
func (r *reader) comparisons() string {
	t := newTable("What", "Measured")
	t.row("`Next`: speed against "+Bwmarrin, r.speedup(NextAlone, Bwmarrin).text(times))
	for _, name := range []string{Encode, Decode} {
		t.row(name+": speed against "+Bwmarrin, r.speedup(name, Bwmarrin).text(times))
	}
	for _, name := range createCases(SQLite) {
		t.row(name+": time over "+Preset, r.overhead(name, Preset).text(change))
	}
	return t.String()
}

func createCases(databases ...string) (names []string) {
	for _, orm := range []string{GORM, Ent} {
		for _, database := range databases {
			names = append(names, Create(orm, database, 1), Create(orm, database, BatchSize))
		}
	}
	return names
}
