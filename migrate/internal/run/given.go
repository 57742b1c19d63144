package run

import (
	"cmp"
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/core"
)

// Given has the fields of migrate.Options, where P is migrate.Progress. Each backend's constructor
// converts to it, so the compiler notices a field that is added there and not here.
type Given[P any] struct {
	Layout                  core.Layout
	Tables, Skip            []string
	Refs, Keep              []string
	CreatedAt               []string
	ByteOrder               []string
	AcceptFunctions         []string
	CutoverSQL, RollbackSQL string

	Force             bool
	SingleTransaction bool
	LockTimeout       time.Duration
	LockWait          time.Duration
	RowsPerSecond     int
	MaxReplicaLag     time.Duration
	Progress          func(P)
}

// Resolve checks the options, and fills in their defaults. Progress reaches the user through public.
func Resolve[P any](o Given[P], public func(Progress) P) (Options, error) {
	if o.LockTimeout < 0 || o.LockWait < 0 || o.RowsPerSecond < 0 {
		return Options{}, fmt.Errorf(
			"migrate: the lock timeout (%v), lock wait (%v) and rows per second (%d) cannot be negative",
			o.LockTimeout, o.LockWait, o.RowsPerSecond)
	}
	if o.MaxReplicaLag < 0 {
		return Options{}, fmt.Errorf("migrate: the replica lag (%v) cannot be negative", o.MaxReplicaLag)
	}
	return Options{
		Choices: o.choices(),
		Limits: Limits{
			LockTimeout: cmp.Or(o.LockTimeout, 100*time.Millisecond),
			LockWait:    cmp.Or(o.LockWait, time.Minute),
		},
		Force:             o.Force,
		SingleTransaction: o.SingleTransaction,
		RowsPerSecond:     o.RowsPerSecond,
		MaxReplicaLag:     o.MaxReplicaLag,
		Progress: func(p Progress) {
			if o.Progress != nil {
				o.Progress(public(p))
			}
		},
	}, nil
}

func (o Given[P]) choices() Choices {
	set := func(names []string) []string { return Union(names, nil) }
	choices := Choices{
		Tables: set(o.Tables), Skip: set(o.Skip), Refs: set(o.Refs), Keep: set(o.Keep), Accept: set(o.AcceptFunctions),
		// In these two, a later entry overrides an earlier one.
		CreatedAt:  append([]string(nil), o.CreatedAt...),
		ByteOrder:  append([]string(nil), o.ByteOrder...),
		CutoverSQL: o.CutoverSQL, RollbackSQL: o.RollbackSQL,
	}
	if o.Layout != (core.Layout{}) {
		choices.Layout = o.Layout.String()
	}
	return choices
}
