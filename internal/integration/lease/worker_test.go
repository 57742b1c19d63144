package lease_test

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// workerEnv, set to a DSN, turns the test binary into a process of the chaos test.
const workerEnv = "SNOWKEY_CHAOS_WORKER"

const chaosNodes = 3

// A run is consecutive IDs, which keeps millions of them cheap to compare.
type run struct{ First, Last sqltype.ID }

// runWorker issues IDs, and writes their runs to standard output, until its
// standard input is closed.
func runWorker(dsn string) int {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin)
	}()
	if err := work(ctx, dsn); err != nil {
		fmt.Fprintln(os.Stderr, "worker:", err)
		return 1
	}
	return 0
}

func work(ctx context.Context, dsn string) error {
	db, err := sql.Open("pgx", dsn)
	if err != nil {
		return err
	}
	var gen *core.Generator
	for ; gen == nil; time.Sleep(20 * time.Millisecond) {
		gen, err = lease.Open(ctx, db, lease.WithTTL(2*time.Second), lease.WithNodeRange(0, chaosNodes-1))
		if ctx.Err() != nil {
			return err
		}
	}
	defer func() { _ = gen.Close(context.Background()) }()
	buf := make([]sqltype.ID, 400_000)
	for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
		ids := buf[:1+rand.IntN(200)]
		if rand.IntN(1000) == 0 { // a burst, to run ahead of the clock
			ids = buf
		}
		if err = gen.Fill(ctx, ids[:len(ids)-1]); err == nil {
			ids[len(ids)-1], err = gen.Next(ctx)
		}
		if errors.Is(err, lease.ErrUnavailable) || ctx.Err() != nil {
			continue
		} else if err != nil {
			return err
		}
		if err := binary.Write(os.Stdout, binary.LittleEndian, runsOf(ids)); err != nil {
			return err
		}
	}
	return nil
}

func runsOf(ids []sqltype.ID) (runs []run) {
	for i, id := range ids {
		if i == 0 || id != ids[i-1]+1 {
			runs = append(runs, run{First: id})
		}
		runs[len(runs)-1].Last = id
	}
	return runs
}
