package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Install is what `snowkey install` has left.
type Install struct {
	// OtherOwner is the owner of snowkey.next_id(), if the connected role cannot act for it.
	OtherOwner string
}

// ReadInstall returns nil if there has been no install.
func ReadInstall(ctx context.Context, tx pgx.Tx) (*Install, error) {
	found, err := read[Install](ctx, tx, "install", pgx.StrictNamedArgs{})
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
