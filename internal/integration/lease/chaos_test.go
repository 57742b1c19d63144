//go:build unix

package lease_test

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/internal/testdb"
)

type worker struct {
	cmd   *exec.Cmd
	stdin io.Closer
	link  *proxy
	count atomic.Int64
	runs  []run // complete once done is closed
	done  chan struct{}
}

// A fleet has as many live workers as there are nodes, between faults.
type fleet struct {
	t         *testing.T
	db        database
	all, live []*worker
}

func (f *fleet) start() *worker {
	via, link := f.db.proxied(f.t)
	w := &worker{cmd: exec.CommandContext(f.t.Context(), os.Args[0]), link: link, done: make(chan struct{})}
	w.cmd.Env = append(os.Environ(), workerEnv+"="+via.dsn, "GORACE=atexit_sleep_ms=0")
	w.cmd.Stderr = os.Stderr
	stdout, err := w.cmd.StdoutPipe()
	must(f.t, err)
	w.stdin, err = w.cmd.StdinPipe()
	must(f.t, err)
	must(f.t, w.cmd.Start())
	go func() {
		defer close(w.done)
		var r run
		for in := bufio.NewReader(stdout); binary.Read(in, binary.LittleEndian, &r) == nil; {
			w.runs = append(w.runs, r)
			w.count.Add(int64(r.Last - r.First + 1))
		}
	}()
	f.all, f.live = append(f.all, w), append(f.live, w)
	return w
}

// end kills the oldest worker, or lets it close its generator and exit.
func (f *fleet) end(kill bool) {
	w := f.live[0]
	f.live = f.live[1:]
	if kill {
		must(f.t, w.cmd.Process.Kill())
	}
	_ = w.stdin.Close()
	<-w.done
	if err := w.cmd.Wait(); !kill {
		must(f.t, err)
	}
}

func (f *fleet) waitForIDs(workers ...*worker) {
	for _, w := range workers {
		before := w.count.Load()
		eventually(f.t, "a worker issues IDs", func() bool { return w.count.Load() > before+10_000 })
	}
}

// displace holds up the newest worker until a newcomer has taken its node, and
// then makes room for it on another.
func (f *fleet) displace(holdUp, letGo func(*worker)) {
	victim := f.live[len(f.live)-1]
	holdUp(victim)
	f.waitForIDs(f.start())
	letGo(victim)
	f.end(false)
}

func (f *fleet) total() (n int64) {
	for _, w := range f.all {
		n += w.count.Load()
	}
	return n
}

func TestChaos(t *testing.T) {
	t.Parallel()
	server := testdb.StartPostgres(t, "synchronous_commit=off")
	f := &fleet{t: t, db: database{"pgx", server.DSN()}}
	signal := func(sig syscall.Signal) func(*worker) {
		return func(w *worker) { must(t, w.cmd.Process.Signal(sig)) }
	}
	link := func(state linkState) func(*worker) { return func(w *worker) { w.link.set(state) } }
	faults := []func(){
		func() { f.end(true); f.start() },
		func() { f.displace(signal(syscall.SIGSTOP), signal(syscall.SIGCONT)) },
		func() { f.displace(link(reset), link(up)) },
		func() { server.Crash(); f.end(true); f.start(); server.Restart() },
		func() { f.displace(link(silent), link(up)) },
		func() { f.end(false); f.start() },
	}
	for range chaosNodes {
		f.start()
	}
	f.waitForIDs(f.live...)
	for i := 0; i < len(faults) || f.total() < 10_000_000; i++ {
		faults[i%len(faults)]()
		f.waitForIDs(f.live...)
	}
	for len(f.live) > 0 {
		f.end(false)
	}

	var runs []run
	moves := 0
	for _, w := range f.all {
		for i := 1; i < len(w.runs); i++ {
			before, after := w.runs[i-1].Last, w.runs[i].First
			if after <= before {
				t.Fatalf("a worker issued %d after %d", after, before)
			}
			if (core.Layout{}).Decode(before).Node != (core.Layout{}).Decode(after).Node {
				moves++
			}
		}
		runs = append(runs, w.runs...)
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.First, b.First) })
	for i := 1; i < len(runs); i++ {
		if runs[i].First <= runs[i-1].Last {
			t.Fatalf("ID %d was issued twice", runs[i].First)
		}
	}
	t.Logf("%d IDs from %d processes on %d nodes, with %d moves to another node", f.total(), len(f.all), chaosNodes, moves)
	if moves == 0 {
		t.Error("no worker ever lost its node, so the faults did nothing")
	}
}
