package lease

import (
	"errors"
	"fmt"

	"github.com/snowkey-go/snowkey/lease/internal/store"
)

// Match these with errors.Is. The errors returned add the values involved. A
// closed generator returns core.ErrClosed.
var (
	// ErrUnavailable means that a generator has run out of reserved time and gave
	// up waiting for more. The error also matches its cause. Later calls succeed
	// once the cause is gone.
	ErrUnavailable = errors.New("lease: no ID can be issued until the lease is renewed")

	// ErrNoFreeNode means that every node of the namespace is taken.
	ErrNoFreeNode = errors.New("lease: every node is taken")

	// ErrMismatch means that the layout or the node range differs from the one
	// stored with the namespace, or the layout from that of `snowkey install`.
	ErrMismatch = store.ErrMismatch

	// ErrClockSkew means that the host's clock is too far from the database's.
	ErrClockSkew = errors.New("lease: the host's clock is too far from the database's")

	// ErrNewerFormat means that a later release has upgraded the tables.
	ErrNewerFormat = store.ErrNewerFormat

	// ErrUnsuitable means that the *sql.DB is nil, has too few connections to
	// spare one, or is an in-memory database.
	ErrUnsuitable = store.ErrUnsuitable
)

// during says which step a database error comes from. The store's own errors
// need no such help.
func during(step string, err error) error {
	if errors.Is(err, ErrNewerFormat) || errors.Is(err, ErrUnsuitable) || errors.Is(err, ErrMismatch) {
		return err
	}
	return fmt.Errorf("lease: %s: %w", step, err)
}
