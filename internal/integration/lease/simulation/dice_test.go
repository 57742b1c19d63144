package simulation_test

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// dice are the source of every fault. A throw depends on the seed, the virtual
// time and the line that asks for it, and so hardly on the order in which
// goroutines run.
type dice struct {
	seed uint64
	calm atomic.Bool // no more faults

	lock    sync.Mutex
	instant int64
	throws  map[int]uint64 // by line, at this instant
}

func (d *dice) throw() *rand.Rand {
	_, _, line, _ := runtime.Caller(2)
	d.lock.Lock()
	defer d.lock.Unlock()
	if now := time.Now().UnixNano(); now != d.instant {
		d.instant, d.throws = now, map[int]uint64{}
	}
	d.throws[line]++
	return rand.New(rand.NewPCG(d.seed<<32|uint64(line)<<16|d.throws[line], uint64(d.instant)))
}

// chance decides whether a fault happens.
func (d *dice) chance(p float64) bool { return !d.calm.Load() && d.throw().Float64() < p }

// upTo returns a duration from 1 ns to limit.
func (d *dice) upTo(limit time.Duration) time.Duration {
	if d.calm.Load() {
		return limit
	}
	return 1 + time.Duration(d.throw().Int64N(int64(limit)))
}
