package bench

import (
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/snowflake"
	"github.com/google/uuid"
	"github.com/oklog/ulid/v2"
	"github.com/rs/xid"
	"github.com/sony/sonyflake"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/bench/report"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

const bwmarrinModule = "github.com/bwmarrin/snowflake"

// generator times one ID, with so many sequence bits that the layout is no limit.
func generator(p *part) {
	p.uses(bwmarrinModule, "github.com/sony/sonyflake", "github.com/google/uuid",
		"github.com/oklog/ulid/v2", "github.com/rs/xid")
	layout, err := core.ParseLayout("epoch=2024-01-01,time=41,node=1,seq=21")
	p.check(err)
	all := []contender{
		snowkeyNext(p, layout, 1),
		bareSwap(),
		bwmarrinNext(p, layout, 1),
		sonyflakeNext(p),
		{name: report.UUIDv7, ops: 1, run: func(ops int) {
			for range ops {
				if _, err := uuid.NewV7(); err != nil {
					p.Error(err)
					return
				}
			}
		}},
		{name: report.ULID, ops: 1, run: func(ops int) {
			for range ops {
				ulid.Make()
			}
		}},
		{name: report.XID, ops: 1, run: func(ops int) {
			for range ops {
				xid.New()
			}
		}},
	}
	p.race(report.NextAlone, 201, lasting(scaled(p, 3*time.Millisecond), all...)...)
	// Longer rounds, because contention takes a while to build up.
	p.race(report.NextShared, 15, lasting(scaled(p, 100*time.Millisecond), shared(100, all...)...)...)
}

// sustained asks for more IDs than the default layout has, for about a second.
func sustained(p *part) {
	p.uses(bwmarrinModule)
	ops := scaled(p, 1000) * report.IDsPerMillisecond
	both := []contender{snowkeyNext(p, core.Layout{}, ops), bwmarrinNext(p, core.Layout{}, ops)}
	p.race(report.SustainedAlone, 5, both...)
	p.race(report.SustainedShared, 5, shared(100, both...)...)
}

// burst fills a slice from a leased generator, which may run ahead of its clock.
func burst(p *part) {
	p.uses(bwmarrinModule)
	db, err := sql.Open("sqlite", testdb.SQLite(p))
	p.check(err)
	defer db.Close()
	gen, err := lease.Open(p.Context(), db)
	p.check(err)
	defer func() { p.check(gen.Close(context.Background())) }()
	node := bwmarrinNode(p, core.Layout{})

	ids := make([]sqltype.ID, scaled(p, report.BurstSize))
	p.race(report.Burst, 15,
		contender{
			name: report.Snowkey, ops: len(ids),
			before: func() { time.Sleep(gen.Stats().Ahead) }, // repays the last round
			run:    func(int) { p.check(gen.Fill(p.Context(), ids)) },
			after:  func(f report.Figures) { f[report.AheadMillis] = gen.Stats().Ahead.Seconds() * 1000 },
		},
		contender{name: report.Bwmarrin, ops: len(ids), run: func(int) {
			for i := range ids {
				ids[i] = sqltype.ID(node.Generate())
			}
		}},
	)
}

func newGenerator(p *part, layout core.Layout) *core.Generator {
	gen, err := core.New(1, core.WithLayout(layout))
	p.check(err)
	return gen
}

func snowkeyNext(p *part, layout core.Layout, ops int) contender {
	gen, ctx := newGenerator(p, layout), p.Context()
	return contender{name: report.Snowkey, ops: ops, run: func(ops int) {
		for range ops {
			if _, err := gen.Next(ctx); err != nil {
				p.Error(err)
				return
			}
		}
	}}
}

// bareSwap is the least that a generator which reads the clock for each ID can do.
func bareSwap() contender {
	var state atomic.Int64
	start := time.Now()
	return contender{name: report.BareSwap, ops: 1, run: func(ops int) {
		for range ops {
			now, old := int64(time.Since(start)), state.Load()
			for !state.CompareAndSwap(old, max(old+1, now)) {
				old = state.Load()
			}
		}
	}}
}

func bwmarrinNode(p *part, layout core.Layout) *snowflake.Node {
	_, nodeField, sequence := layout.Fields()
	// NewNode copies these.
	snowflake.Epoch = layout.Epoch().UnixMilli()
	snowflake.NodeBits, snowflake.StepBits = uint8(nodeField.Bits), uint8(sequence.Bits)
	node, err := snowflake.NewNode(1)
	p.check(err)
	return node
}

func bwmarrinNext(p *part, layout core.Layout, ops int) contender {
	node := bwmarrinNode(p, layout)
	return contender{name: report.Bwmarrin, ops: ops, run: func(ops int) {
		for range ops {
			node.Generate()
		}
	}}
}

// sonyflakeNext is bound by its fixed layout, so a round is a whole number of its ticks.
func sonyflakeNext(p *part) contender {
	flake, err := sonyflake.New(sonyflake.Settings{MachineID: func() (uint16, error) { return 1, nil }})
	p.check(err)
	next := func() uint64 {
		id, err := flake.NextID()
		if err != nil {
			p.Error(err)
		}
		return sonyflake.SequenceNumber(id)
	}
	return contender{
		name: report.Sonyflake, ops: 1 << sonyflake.BitLenSequence,
		before: func() { // uses up the tick in progress
			next()
			for next() != 0 {
				continue
			}
		},
		run: func(ops int) {
			for range ops {
				next()
			}
		},
	}
}
