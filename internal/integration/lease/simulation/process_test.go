package simulation_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"sync/atomic"
	"time"

	"github.com/snowkey-go/snowkey/sqltype"
)

// A process is a generator's unreliable surroundings: its core.Clock, and its
// database driver.
type process struct {
	w    *world
	born time.Time
	last sqltype.ID // guarded by w.mu

	offset                   atomic.Int64 // of the wall clock
	frozenUntil, cutOffUntil atomic.Int64 // since born
	silent                   atomic.Bool  // while it is cut off, statements hang and do not fail
}

func newProcess(w *world) *process {
	p := &process{w: w, born: time.Now()}
	if w.chance(0.5) {
		p.offset.Store(int64(w.upTo(2*maxSkew) - maxSkew))
	}
	return p
}

// suffer starts one fault.
func (p *process) suffer() {
	w := p.w
	switch until := int64(time.Since(p.born) + w.upTo(3*ttl)); {
	case w.chance(0.3):
		p.cutOffUntil.Store(until)
	case w.chance(0.35):
		p.frozenUntil.Store(until)
	case w.chance(0.2):
		p.offset.Store(int64(w.upTo(2*time.Hour) - time.Hour))
	default:
		p.offset.Store(int64(w.upTo(3*maxSkew) - 3*maxSkew/2))
	}
}

func (p *process) thaw() {
	if left := time.Duration(p.frozenUntil.Load()) - time.Since(p.born); left > 0 {
		time.Sleep(left + p.w.upTo(time.Millisecond))
	}
}

// Now may stall after it has read the time, which holds a call between its
// look at the generator's state and its swap.
func (p *process) Now() time.Time {
	now := time.Now().Add(time.Duration(p.offset.Load()))
	if p.w.chance(0.01) {
		time.Sleep(p.w.upTo(ttl / 2))
	}
	p.thaw()
	return now
}

func (p *process) Monotonic() time.Duration { return time.Since(p.born) }

func (p *process) Sleep(_ context.Context, d time.Duration) error {
	time.Sleep(d + p.w.upTo(10*time.Millisecond))
	return nil
}

var errNetwork = errors.New("simulated network failure")

// send carries a statement to the database, and its answer back, or fails to.
func (p *process) send(ctx context.Context, statement string) (*answer, error) {
	if err := ctx.Err(); err != nil { // once sent, it is beyond recall
		return nil, err
	}
	w := p.w
	p.thaw()
	time.Sleep(w.upTo(10 * time.Millisecond))
	risk := 0.005
	if isUpdate(statement) {
		risk = 0.06
	}
	switch cutOff := int64(time.Since(p.born)) < p.cutOffUntil.Load(); {
	case cutOff && p.silent.Load():
		<-ctx.Done()
		return nil, ctx.Err()
	case cutOff, w.chance(risk):
		return nil, errNetwork
	case w.chance(2 * risk): // it fails now, and lands later
		delay := w.upTo(w.upTo(3 * ttl))
		time.AfterFunc(delay, func() { _, _ = w.execute(statement) })
		return nil, errNetwork
	}
	if w.chance(risk) {
		time.Sleep(w.upTo(2 * ttl))
	}
	result, err := w.execute(statement)
	time.Sleep(w.upTo(10 * time.Millisecond))
	if w.chance(risk) { // it has landed, and the answer is lost
		return nil, errNetwork
	}
	return result, err
}

func (p *process) ExecContext(ctx context.Context, statement string, _ []driver.NamedValue) (driver.Result, error) {
	result, err := p.send(ctx, statement)
	if err != nil {
		return nil, err
	}
	return driver.RowsAffected(len(result.rows)), nil
}

func (p *process) QueryContext(ctx context.Context, statement string, _ []driver.NamedValue) (driver.Rows, error) {
	return p.send(ctx, statement)
}

func (p *process) Connect(context.Context) (driver.Conn, error) { return p, nil }
func (*process) Driver() driver.Driver                          { return nil }
func (*process) Prepare(string) (driver.Stmt, error)            { return nil, errors.ErrUnsupported }
func (*process) Begin() (driver.Tx, error)                      { return nil, errors.ErrUnsupported }
func (*process) Close() error                                   { return nil }
