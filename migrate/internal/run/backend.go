// Package run holds what a migration is on every database: its phases, options, reports and errors,
// and the rules that do not depend on SQL.
package run

import (
	"context"

	"github.com/snowkey-go/snowkey/sqltype"
)

// Backend runs the commands on one kind of database. Package migrate describes them.
type Backend interface {
	Plan(context.Context) (*Plan, error)
	Status(context.Context) (*Status, error)
	Verify(context.Context) (*Verification, error)
	Export(context.Context) (string, error)
	Map(ctx context.Context, each func(uuid string, id sqltype.ID) error) error

	Prepare(context.Context) error
	Start(context.Context) error
	Cutover(context.Context) error
	Finalize(context.Context) error
	Run(context.Context) error
	Rollback(context.Context) error
	Purge(context.Context) error
	Retire(context.Context, RetireOptions) error
}

// Handle is what a migrate.Migrator is made of. It lets a package beside migrate make one, with
// nothing exported for the purpose.
type Handle struct {
	_       [0]func() // Comparing two could panic, so the compiler refuses it.
	backend Backend
}

// NewHandle returns a handle on a backend.
func NewHandle(backend Backend) *Handle { return &Handle{backend: backend} }

// Backend returns the backend.
func (h *Handle) Backend() Backend { return h.backend }
