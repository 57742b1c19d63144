package survey

import (
	"errors"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// wildcard stands for every table of a schema, or every column of a table.
const wildcard = "*"

// choices are the user's decisions with their names looked up.
type choices struct {
	only, skip []*table
	// named is the part of only that no wildcard brought in.
	named                 []*table
	refs, keep, createdAt []*column
}

// selects reports whether --tables and --skip let a table's key migrate.
func (c choices) selects(t *table) bool {
	return (len(c.only) == 0 || slices.Contains(c.only, t)) && !slices.Contains(c.skip, t)
}

func (c choices) keeps(col *column) bool { return slices.Contains(c.keep, col) }

func (c choices) forces(col *column) bool { return slices.Contains(c.refs, col) }

// allow reports whether a remedy can be added to the choices without contradicting them.
func (c choices) allow(r remedy) bool {
	opposed := map[string][]*column{"--ref": c.keep, "--keep": c.refs}
	return !slices.ContainsFunc(r, func(f flag) bool {
		return slices.ContainsFunc(opposed[f.name], func(col *column) bool { return col.String() == f.value })
	})
}

// resolver looks names up, and collects every mistake in them.
type resolver struct {
	tables   []*table
	mistakes []error
}

func resolve(in run.Choices, tables []*table) (choices, error) {
	r := &resolver{tables: tables}
	var c choices
	c.only, c.named = r.tableList("--tables", in.Tables)
	c.skip, _ = r.tableList("--skip", in.Skip)
	c.refs, _ = r.columnList("--ref", in.Refs)
	c.createdAt, _ = r.columnList("--created-at", in.CreatedAt)
	kept, keptByName := r.columnList("--keep", in.Keep)
	// A column that --ref names is an exception to a wildcard.
	c.keep = slices.DeleteFunc(kept, c.forces)
	for _, col := range c.refs {
		if slices.Contains(keptByName, col) {
			r.fail("%s is named by both --ref and --keep: choose one", col)
		} else if !col.hasRoomForUUIDs() {
			r.fail("--ref %s: only uuid and text columns, and arrays of them, can migrate, and this is %s", col, col.Type)
		}
	}
	for _, col := range c.createdAt {
		if !col.canHoldTime() {
			r.fail("--created-at %s: name a timestamp, date or Unix-time column; this is %s", col, col.Type)
		}
	}
	if (in.CutoverSQL == "") != (in.RollbackSQL == "") {
		r.fail("give --cutover-sql and --rollback-sql together, so that a rollback can undo the cutover")
	}
	return c, errors.Join(r.mistakes...)
}

func (r *resolver) fail(format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf(format, args...))
}

// tableList returns the tables that a flag's values stand for, and those that no wildcard brought in.
func (r *resolver) tableList(flag string, names []string) (all, named []*table) {
	for _, name := range names {
		path := sqltext.Path(name)
		found, err := findTables(r.tables, path)
		if err != nil {
			r.fail("%s %s: %w", flag, name, err)
		}
		all = append(all, found...)
		if path[len(path)-1] != wildcard {
			named = append(named, found...)
		}
	}
	return all, named
}

// columnList is tableList for columns.
func (r *resolver) columnList(flag string, names []string) (all, named []*column) {
	for _, name := range names {
		path := sqltext.Path(name)
		isWildcard := path[len(path)-1] == wildcard
		if len(path) == 1 && flag != "--created-at" || isWildcard && flag != "--keep" {
			r.fail("%s %s: write it as table.column or schema.table.column", flag, name)
			continue
		}
		found, err := findColumns(r.tables, path)
		if err != nil {
			r.fail("%s %s: %w", flag, name, err)
		}
		all = append(all, found...)
		if !isWildcard {
			named = append(named, found...)
		}
	}
	return all, named
}

// findTables looks up table, schema.table or schema.*.
func findTables(tables []*table, path []string) ([]*table, error) {
	name := path[len(path)-1]
	found := run.Matching(tables, func(t *table, same run.SameName) bool {
		inSchema := len(path) == 1 || len(path) == 2 && same(t.Schema, path[0])
		return inSchema && (name == wildcard || same(t.Rel, name))
	})
	switch {
	case len(found) == 0:
		return nil, errors.New("no such table in this database: check the spelling and the DSN")
	case len(found) > 1 && name != wildcard:
		return nil, fmt.Errorf("that could be %s or %s: write the full name", found[0].Name, found[1].Name)
	case found[0].root != nil && name != wildcard:
		return nil, fmt.Errorf("that is a partition, and goes with its table: name %s", found[0].root.Name)
	}
	return found, nil
}

// findColumns looks up table.column or table.*, or a column of every table if the path names none.
func findColumns(tables []*table, path []string) ([]*column, error) {
	if len(path) > 1 {
		var err error
		if tables, err = findTables(tables, path[:len(path)-1]); err != nil {
			return nil, err
		}
	}
	name := path[len(path)-1]
	isNamed := func(c *column, same run.SameName) bool { return name == wildcard || same(c.Name, name) }
	var found []*column
	for _, t := range tables {
		found = append(found, run.Matching(t.columns, isNamed)...)
	}
	if len(found) == 0 {
		return nil, errors.New("no such column: check the spelling")
	}
	return found, nil
}
