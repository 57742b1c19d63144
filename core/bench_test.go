package core_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
)

// BenchmarkBareSwap is the least that Next could cost: a monotonic read and a swap.
func BenchmarkBareSwap(b *testing.B) {
	var state atomic.Int64
	start := time.Now()
	for b.Loop() {
		now := int64(time.Since(start))
		old := state.Load()
		state.CompareAndSwap(old, max(old+1, now))
	}
}

func BenchmarkNext(b *testing.B) {
	for name, layout := range map[string]string{
		"unlimited": "epoch=2024-01-01,time=41,node=1,seq=21",
		"sustained": "default",
	} {
		b.Run(name, func(b *testing.B) {
			gen, ctx := newGenerator(b, 1, core.WithLayout(parse(b, layout))), b.Context()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := gen.Next(ctx); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds()/1000, "IDs/ms")
		})
	}
}
