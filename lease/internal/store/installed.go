package store

import (
	"context"
	"errors"
	"fmt"
)

// ErrMismatch is exported and documented by package lease.
var ErrMismatch = errors.New("lease: the settings differ from the namespace's")

// checkInstalledLayout refuses a layout whose IDs could equal those of the
// snowkey.next_id() that `snowkey install` made.
func (c *conn) checkInstalledLayout(ctx context.Context, layout string) error {
	if c.dialect.isInstalled == "" {
		return nil
	}
	if n, err := c.count(ctx, c.dialect.isInstalled); n == 0 {
		return err
	}
	installed, err := query(ctx, c, func(text *string) []any { return []any{text} }, "SELECT snowkey.installed_layout()")
	if err != nil || len(installed) == 0 || installed[0] == layout {
		return err
	}
	return fmt.Errorf("%w: Snowkey is installed in this database with layout %s, not %s; "+
		"use that layout, as mixing two can repeat IDs", ErrMismatch, installed[0], layout)
}
