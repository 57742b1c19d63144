package bench

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/internal/bench/report"
)

// A contender is one way of doing a case's work. Only run is timed.
type contender struct {
	name   string
	ops    int // in one round
	before func()
	run    func(ops int)
	after  func(report.Figures) // adds figures of its own to a round's
}

func (c contender) round() report.Figures {
	if c.before != nil {
		c.before()
	}
	allocs, cpu := usage()
	start := time.Now()
	c.run(c.ops)
	took := time.Since(start)
	allocsAfter, cpuAfter := usage()

	figures := report.Figures{
		report.Nanos:  float64(took) / float64(c.ops),
		report.Allocs: float64(allocsAfter-allocs) / float64(c.ops),
		report.Cores:  float64(cpuAfter-cpu) / float64(took),
	}
	if c.after != nil {
		c.after(figures)
	}
	return figures
}

func usage() (allocs uint64, cpu time.Duration) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	var self syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &self) // fails only on bad arguments
	return memory.Mallocs, time.Duration(self.Utime.Nano() + self.Stime.Nano())
}

// race runs every contender once in each round. Their order is shuffled, so that
// none always inherits another's garbage or falls in step with the collector.
func race(rounds int, contenders ...contender) report.Case {
	order, random := slices.Clone(contenders), rand.New(rand.NewPCG(1, 2))
	samples := map[string][]report.Figures{}
	for range rounds {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, c := range order {
			samples[c.name] = append(samples[c.name], c.round())
		}
	}
	return report.Summarize(samples)
}

// lasting sizes each contender's round to take about d, in whole units of its ops.
func lasting(d time.Duration, contenders ...contender) []contender {
	sized := slices.Clone(contenders)
	for i, c := range sized {
		unit := float64(c.ops)
		for c.round()[report.Nanos]*float64(c.ops) < float64(d/4) {
			c.ops *= 2
		}
		nanos := min(c.round()[report.Nanos], c.round()[report.Nanos])
		sized[i].ops *= max(int(float64(d)/nanos/unit), 1)
	}
	return sized
}

// shared divides each contender's work between goroutines.
func shared(goroutines int, contenders ...contender) []contender {
	divided := slices.Clone(contenders)
	for i, c := range contenders {
		divided[i].run = func(ops int) {
			var group sync.WaitGroup
			for g := range goroutines {
				group.Go(func() { c.run((ops + g) / goroutines) })
			}
			group.Wait()
		}
	}
	return divided
}

func TestRaceRunsEveryOperation(t *testing.T) {
	var (
		mu     sync.Mutex
		counts = map[string]int{}
	)
	counter := func(name string, ops int) contender {
		return contender{name: name, ops: ops, run: func(ops int) {
			mu.Lock()
			defer mu.Unlock()
			counts[name] += ops
		}}
	}
	race(3, shared(100, counter(report.Snowkey, 1234), counter("few", 7))...)
	if counts[report.Snowkey] != 3*1234 || counts["few"] != 3*7 {
		t.Errorf("operations: %v", counts)
	}
}
