package bench

import (
	"flag"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/snowkey-go/snowkey/internal/bench/report"
)

var publish = flag.Bool("publish", false, "write the results to results.json and docs/")

func BenchmarkGenerator(b *testing.B) { measure(b, generator) }
func BenchmarkSustained(b *testing.B) { measure(b, sustained) }
func BenchmarkBurst(b *testing.B)     { measure(b, burst) }
func BenchmarkJSON(b *testing.B)      { measure(b, encoding) }
func BenchmarkORM(b *testing.B)       { measure(b, creates) }
func BenchmarkInserts(b *testing.B)   { measure(b, inserts) }

// TestPartsFillThePage keeps the benchmarks working, and in step with the report.
func TestPartsFillThePage(t *testing.T) {
	var results report.Results
	for i, run := range []func(*part){generator, sustained, burst, encoding, creates, inserts} {
		results = append(results, runPart(t, fmt.Sprint("Part", i), true, run))
	}
	if _, err := results.Render("../.."); err != nil {
		t.Error(err)
	}
}

func measure(b *testing.B, run func(*part)) {
	name := strings.TrimPrefix(b.Name(), "Benchmark")
	var result report.Part
	for b.Loop() {
		result = runPart(b, name, false, run)
	}
	fmt.Print(result)
	if *publish && !b.Failed() {
		if err := report.Publish("../..", result); err != nil {
			b.Fatal(err)
		}
	}
}

// part is one benchmark in progress.
type part struct {
	testing.TB
	tiny   bool // a test is running it
	result report.Part
}

func runPart(tb testing.TB, name string, tiny bool, run func(*part)) report.Part {
	p := &part{TB: tb, tiny: tiny}
	today := time.Now().UTC().Format(time.DateOnly)
	p.result = report.Part{Name: name, Date: today, Machine: p.machine(), Cases: map[string]report.Case{}}
	run(p)
	return p.result
}

// scaled returns a count or a duration, cut down for a test.
func scaled[T ~int | ~int64](p *part, full T) T {
	if p.tiny {
		return max(full/1000, 1)
	}
	return full
}

func (p *part) race(name string, rounds int, contenders ...contender) {
	p.result.Cases[name] = race(scaled(p, rounds), contenders...)
}

func (p *part) check(err error) {
	if err != nil {
		p.Helper()
		p.Fatal(err)
	}
}

func (p *part) machine() string {
	processors, err := cpu.Info()
	p.check(err)
	memory, err := mem.VirtualMemory()
	p.check(err)
	model := "unknown processor"
	if len(processors) > 0 {
		model = processors[0].ModelName
	}
	return fmt.Sprintf("%s, %d cores, %.0f GiB, %s/%s, %s",
		model, runtime.GOMAXPROCS(0), float64(memory.Total)/(1<<30), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// uses records the versions of modules. A test binary's build information lists none.
func (p *part) uses(modules ...string) {
	out, err := exec.Command("go", append([]string{"list", "-m"}, modules...)...).Output()
	p.check(err)
	for line := range strings.Lines(string(out)) {
		p.result.Versions = append(p.result.Versions, strings.TrimPrefix(strings.TrimSpace(line), "github.com/"))
	}
}
