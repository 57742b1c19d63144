package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// format is the version of the tables that this release reads and writes.
const format = 1

// ErrNewerFormat is exported and documented by package lease.
var ErrNewerFormat = errors.New("lease: the tables are in a newer format")

// Namespace is what all the holders of a namespace must agree on.
type Namespace struct {
	Name        string
	Layout      string
	First, Last int
}

// Join creates the tables and the namespace if they are missing, and returns the
// namespace as stored.
func (s *Store) Join(ctx context.Context, want Namespace) (Namespace, error) {
	if err := s.checkDurable(ctx); err != nil {
		return Namespace{}, err
	}
	return do(ctx, s, func(c *conn) (Namespace, error) {
		if err := c.ensureTables(ctx); err != nil {
			return Namespace{}, err
		}
		if err := c.checkInstalledLayout(ctx, want.Layout); err != nil {
			return Namespace{}, err
		}
		_, err := c.exec(ctx, "{insert} INTO {lease}_namespaces (name, layout, first_node, last_node) "+
			"VALUES (?, ?, ?, ?) {unless exists}", text(want.Name), text(want.Layout), number(want.First), number(want.Last))
		if err != nil {
			return Namespace{}, err
		}
		rows, err := query(ctx, c, func(n *Namespace) []any { return []any{&n.Name, &n.Layout, &n.First, &n.Last} },
			"SELECT name, layout, first_node, last_node FROM {lease}_namespaces WHERE name = ?", text(want.Name))
		if err != nil {
			return Namespace{}, err
		}
		if len(rows) == 0 {
			return Namespace{}, errors.New("the namespace's row was written but cannot be read; " +
				"does a proxy send reads to a replica?")
		}
		// An install that ran since the first check has not seen the namespace.
		return rows[0], c.checkInstalledLayout(ctx, want.Layout)
	})
}

func (s *Store) checkDurable(ctx context.Context) error {
	n, err := do(ctx, s, func(c *conn) (int, error) {
		if c.dialect.inMemory == "" {
			return 0, nil
		}
		return c.count(ctx, c.dialect.inMemory)
	})
	if n > 0 {
		return fmt.Errorf("%w: an in-memory SQLite database is hidden from other processes and forgets what was issued; "+
			"use a file, or core.New with a fixed node", ErrUnsuitable)
	}
	return err
}

// ready reports whether the tables are complete, and refuses a newer format.
func (c *conn) ready(ctx context.Context) (bool, error) {
	if n, err := c.count(ctx, c.dialect.hasTables); n == 0 {
		return false, err
	}
	version, err := c.count(ctx, "SELECT coalesce(max(version), 0) FROM {lease}_format")
	if version > format {
		return false, fmt.Errorf("%w: they have format %d, and this release knows up to %d; upgrade Snowkey",
			ErrNewerFormat, version, format)
	}
	return version > 0, err
}

// ensureTables runs DDL only if it has to, so that a role without that right
// works. When processes race, the losers fail and then find the winner's tables.
func (c *conn) ensureTables(ctx context.Context) error {
	const attempts = 3
	var createErr error
	for i := 0; ; i++ {
		if ok, err := c.ready(ctx); ok || err != nil {
			return err
		}
		if i == attempts {
			return fmt.Errorf("the lease tables are missing and could not be created; have an administrator run the SQL "+
				"from lease.Schema or `snowkey nodes schema %s`: %w", c.dialect.name, createErr)
		}
		if createErr = c.createTables(ctx); createErr == nil {
			return nil
		}
	}
}

func (c *conn) createTables(ctx context.Context) error {
	statements := []string{c.dialect.schema} // PostgreSQL runs them as one transaction
	if !c.dialect.wholeScripts {
		statements = strings.Split(c.dialect.schema, ";\n\n")
	}
	for _, statement := range statements {
		statement = strings.ReplaceAll(statement, " snowkey_lease", " "+c.dialect.qualifier()+"snowkey_lease")
		if _, err := c.execRaw(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
