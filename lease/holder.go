package lease

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/internal/engine"
	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// A holder follows the rules in the package comment. It is for one goroutine at
// a time.
type holder struct {
	config
	store   *store.Store
	window  *engine.Window
	primary store.Fence // as it stood on the server that the holder last relied on
	wayBack wayBack
	claim   *claim // nil while no node is held or hoped for
}

// A claim is one acquisition of a node.
type claim struct {
	store.Key
	floor  int64 // the inherited mark or the fence, whichever is higher
	begun  bool  // the database has acknowledged a window above the floor
	fenced bool  // a failover has put the floor ahead of the clock
}

// timeout bounds a renewal: soon enough to try again within the TTL. With the
// defaults, one that hangs as a 45 s outage ends still leaves time for the next.
func (h *holder) timeout() time.Duration { return min(max(h.ttl/3, 2*time.Second), 4*time.Second) }

// refresh renews the lease, or acquires another if it is lost. A renewal can go
// through and still have a clock's skew to report.
func (h *holder) refresh(ctx context.Context) (renewed bool, err error) {
	h.followApplication(ctx)
	if h.claim != nil {
		if renewed, err := h.renew(ctx); h.claim != nil {
			return renewed, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 3*h.timeout())
	defer cancel()
	err = h.acquire(ctx)
	return err == nil, err
}

func (h *holder) acquire(ctx context.Context) error {
	if err := h.join(ctx); err != nil {
		return err
	}
	for { // each further round means that another process got its node
		v, err := h.surveyFenced(ctx, h.first, h.last)
		if err != nil {
			return err
		}
		if v.skewErr != nil {
			return v.skewErr
		}
		row, err := h.choose(v)
		if err != nil {
			return err
		}
		// Recorded first: if the answer is lost, a renewal finds out whether it landed.
		h.claim = &claim{Key: store.Key{Namespace: h.namespace, Node: row.Node, Token: rand.Text()}, floor: row.Mark}
		h.keepToFence(v)
		r := h.reservation(v)
		won, err := h.store.Claim(ctx, h.claim.Key, row.Version, h.holder, r)
		if err != nil {
			return during("claiming a node", err)
		}
		if won {
			h.acknowledged(r)
			return nil
		}
		h.claim = nil
	}
}

func (h *holder) join(ctx context.Context) error {
	want := store.Namespace{Name: h.namespace, Layout: h.generator.Spec.String(), First: h.first, Last: h.last}
	got, err := h.store.Join(ctx, want)
	switch {
	case err != nil:
		return during("reaching the lease tables", err)
	case got.Layout != want.Layout:
		return fmt.Errorf("%w: namespace %q has layout %s, not %s; use its layout, as mixing two can repeat IDs",
			ErrMismatch, h.namespace, got.Layout, want.Layout)
	case got != want:
		return fmt.Errorf("%w: namespace %q leases nodes %d to %d, not %d to %d; use its node range",
			ErrMismatch, h.namespace, got.First, got.Last, want.First, want.Last)
	}
	return nil
}

// renew extends the lease, or drops the claim if the node is someone else's.
func (h *holder) renew(ctx context.Context) (renewed bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, h.timeout())
	defer cancel()
	v, err := h.surveyFenced(ctx, h.claim.Node, h.claim.Node)
	if err != nil && !errors.Is(err, store.ErrNoTables) {
		return false, err
	}
	if len(v.Rows) == 0 || v.Rows[0].Token != h.claim.Token {
		h.window.Seal()
		if h.claim.begun {
			h.log.Warn("snowkey: node lost", "node", h.claim.Node)
		}
		h.claim = nil
		return false, nil
	}
	h.keepToFence(v)
	r := h.reservation(v)
	renewed, err = h.store.Renew(ctx, h.claim.Key, r)
	if err != nil {
		return false, during("renewing", err)
	}
	if !renewed {
		return false, errors.New("lease: during a renewal the node changed hands, " +
			"the database failed over, or its clock moved back")
	}
	h.acknowledged(r)
	return true, v.skewErr
}

// acknowledged lets the generator use a reservation that the database has committed.
func (h *holder) acknowledged(r store.Reservation) {
	if h.claim.begun {
		h.window.Extend(r.Mark)
		return
	}
	h.claim.begun = true
	h.window.Begin(h.claim.Node, h.claim.floor, r.Mark, h.claim.fenced)
	h.log.Info("snowkey: node acquired", "node", h.claim.Node)
}

// release stops the generator for good, and frees the node and the connection.
func (h *holder) release(ctx context.Context) error {
	defer h.store.Close()
	last := h.window.Seal()
	if h.claim == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, h.timeout())
	defer cancel()
	mark := max(last, h.claim.floor)
	err := h.store.Release(ctx, h.claim.Key, mark)
	if err != nil && ctx.Err() == nil { // the connection may have died while idle
		err = h.store.Release(ctx, h.claim.Key, mark)
	}
	if err != nil {
		return fmt.Errorf("lease: the generator is closed, but node %d may stay taken for up to %v: %w",
			h.claim.Node, h.ttl, err)
	}
	h.log.Info("snowkey: node released", "node", h.claim.Node)
	return nil
}
