package simulation_test

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/sqltype"
)

// horizon is that of the default settings, which is also the least.
const horizon = 70 * time.Second

// withIdentity makes SQLite, which has no identity, pass for a server that has one.
func (d *database) withIdentity(statement string) string {
	statement = strings.ReplaceAll(statement, "CAST('' AS TEXT)", fmt.Sprintf("'primary-%d'", d.failovers))
	return strings.ReplaceAll(statement, "CAST(0 AS INTEGER)", fmt.Sprint(min(d.failovers, 1)))
}

// loseCommits lets a standby lag, and promotes it. Sometimes a second standby,
// which lags as much, is promoted soon after, and so the fence is lost too.
func (w *world) loseCommits() {
	standby := w.copyNodes()
	time.Sleep(w.upTo(4 * ttl))
	w.promote(standby)
	if w.chance(0.4) {
		time.Sleep(w.upTo(ttl))
		w.promote(standby)
	}
}

// copyNodes returns the rows that a standby has if it hears nothing from now on.
func (w *world) copyNodes() *answer {
	w.mu.Lock()
	defer w.mu.Unlock()
	rows, err := w.db.query("SELECT * FROM snowkey_lease_nodes")
	if err != nil { // the table does not exist yet
		return new(answer)
	}
	return rows
}

func (w *world) promote(standby *answer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.db.failovers++
	w.fence = time.Time{}
	for node, mark := range w.marks {
		w.forgotten[node] = max(w.forgotten[node], mark)
	}
	_, _ = w.db.query("DELETE FROM snowkey_lease_nodes") // fails until the table exists
	for _, row := range standby.rows {
		insert := fmt.Sprintf("INSERT INTO snowkey_lease_nodes VALUES ('%s', %d, '%s', '%s', %d, %d, %d)",
			row[0], row[1], row[2], row[3], row[4], row[5], row[6])
		if _, err := w.db.query(insert); err != nil {
			w.t.Errorf("%s: %v", insert, err)
		}
	}
}

func (w *world) timeOf(tick int64) time.Time {
	return w.layout.Epoch().Add(time.Duration(tick) * w.layout.Tick())
}

// checkFence catches a window granted by a primary whose fence does not cover
// what it has forgotten, lucky or not.
func (w *world) checkFence(update string) {
	forgotten := w.timeOf(max(w.forgotten[0], w.forgotten[1]))
	if isRelease := strings.Contains(update, "token = ''"); !isRelease && w.fence.Before(forgotten) {
		w.fail("unfenced", "the fence is at %v, and a forgotten window reaches to %v", w.fence, forgotten)
	}
}

func TestClockCatchesUpAfterAFailover(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		issueFor(t, gen, time.Second)
		p.w.promote(p.w.copyNodes())
		for range 200 { // the renewal comes, and a health check must not notice
			if _, err := gen.Next(t.Context()); err != nil || gen.Stats().LeaseRemaining < 45*time.Second {
				t.Fatalf("error %v, with %+v", err, gen.Stats())
			}
			time.Sleep(100 * time.Millisecond)
		}
		if ahead := gen.Stats().Ahead; ahead < 50*time.Second || ahead > horizon {
			t.Errorf("%v ahead after the failover", ahead)
		}
		issueFor(t, gen, 2*time.Minute)
		if s := gen.Stats(); s.Ahead != 0 || s.LeaseRemaining > time.Minute {
			t.Errorf("two minutes later: %+v", s)
		}

		p.offset.Store(int64(-2 * time.Second))
		if _, err := gen.Next(t.Context()); !errors.Is(err, core.ErrClockRollback) {
			t.Errorf("the rollback policy is still suspended: %v", err)
		}
	}, lease.WithGenerator(core.WithRollbackError()))
}

// Such a generator never lets the clock catch up, so it lives at the horizon.
func TestFullRateAfterAFailover(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.w.promote(p.w.copyNodes())
		time.Sleep(11 * time.Second)
		const perSecond = 16 * 1000
		began := time.Now()
		if err := gen.Fill(t.Context(), make([]sqltype.ID, 20*perSecond)); err != nil {
			t.Fatal(err)
		}
		if took, ahead := time.Since(began), gen.Stats().Ahead; took > 21*time.Second || ahead > horizon {
			t.Errorf("20 seconds' worth took %v of virtual time, and left it %v ahead", took, ahead)
		}
	})
}

// A fence cannot be taken back, so a holder whose clock is wrong stores none.
func TestSkewedHolderKeepsToAPeersFence(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.offset.Store(int64(-10 * time.Second))
		p.w.promote(p.w.copyNodes())
		issueFor(t, gen, 20*time.Second)
		s := gen.Stats()
		if s.Ahead > 11*time.Second || s.LeaseFailures == 0 || !errors.Is(s.LeaseError, lease.ErrClockSkew) {
			t.Errorf("with no peer: %+v", s)
		}

		db := sql.OpenDB(newProcess(p.w))
		defer db.Close()
		peer, err := lease.Open(t.Context(), db, lease.WithLayout(p.w.layout))
		if err != nil {
			t.Fatal(err)
		}
		defer peer.Close(t.Context())
		issueFor(t, gen, 3*time.Minute)
	})
}

func TestUsedUpWindowAboveAFenceHasNoTimeLeft(t *testing.T) {
	withDefaults(t, func(t *testing.T, p *process, gen *core.Generator) {
		p.w.promote(p.w.copyNodes())
		time.Sleep(11 * time.Second)
		p.cutOffUntil.Store(int64(time.Hour))
		err := gen.Fill(t.Context(), make([]sqltype.ID, 100_000))
		if left := gen.Stats().LeaseRemaining; !errors.Is(err, lease.ErrUnavailable) || left > time.Millisecond {
			t.Errorf("%v left, with error %v", left, err)
		}
	})
}
