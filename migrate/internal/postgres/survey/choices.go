package survey

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// choices are the user's decisions with their names looked up.
type choices struct {
	only, skip       []*table
	named            []*table // the part of only that no wildcard brought in
	refs, keep, time []*column
}

func (c choices) selects(t *table) bool {
	return (len(c.only) == 0 || slices.Contains(c.only, t)) && !slices.Contains(c.skip, t)
}

func resolve(in model.Choices, tables []*table) (choices, error) {
	var c choices
	var errs []error
	each := func(flag string, names []string, add func(path []string) error) {
		for _, name := range names {
			if err := add(sqltext.Path(name)); err != nil {
				errs = append(errs, fmt.Errorf("%s %s: %w", flag, name, err))
			}
		}
	}
	addTables := func(to *[]*table) func([]string) error {
		return func(path []string) error {
			found, err := findTables(tables, path)
			*to = append(*to, found...)
			if to == &c.only && path[len(path)-1] != "*" {
				c.named = append(c.named, found...)
			}
			return err
		}
	}
	addColumns := func(to *[]*column) func([]string) error {
		return func(path []string) error {
			if len(path) == 1 && to != &c.time {
				return errors.New("write it as table.column or schema.table.column")
			}
			found, err := findColumns(tables, path)
			*to = append(*to, found...)
			return err
		}
	}
	each("--tables", in.Tables, addTables(&c.only))
	each("--skip", in.Skip, addTables(&c.skip))
	each("--ref", in.Refs, addColumns(&c.refs))
	each("--keep", in.Keep, addColumns(&c.keep))
	each("--created-at", in.CreatedAt, addColumns(&c.time))
	for _, col := range c.refs {
		if slices.Contains(c.keep, col) {
			errs = append(errs, fmt.Errorf("%s is named by both --ref and --keep: choose one", col))
		} else if !col.canHoldUUID() {
			errs = append(errs, fmt.Errorf("--ref %s: only uuid and text columns can migrate, and this is %s", col, col.Type))
		}
	}
	for _, col := range c.time {
		if !col.canHoldTime() {
			errs = append(errs, fmt.Errorf("--created-at %s: name a timestamp, date or Unix-time column; this is %s", col, col.Type))
		}
	}
	if (in.CutoverSQL == "") != (in.RollbackSQL == "") {
		errs = append(errs, errors.New("give --cutover-sql and --rollback-sql together, so that a rollback can undo the cutover"))
	}
	return c, errors.Join(errs...)
}

// matching prefers exact names, and falls back on any letter case.
func matching[T any](items []T, match func(item T, same func(a, b string) bool) bool) []T {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		if found := slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item, same) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// findTables looks up table, schema.table or schema.*.
func findTables(tables []*table, path []string) ([]*table, error) {
	name := path[len(path)-1]
	found := matching(tables, func(t *table, same func(a, b string) bool) bool {
		return (len(path) == 1 || len(path) == 2 && same(t.Schema, path[0])) && (name == "*" || same(t.Rel, name))
	})
	switch {
	case len(found) == 0:
		return nil, errors.New("no such table in this database: check the spelling and the DSN")
	case len(found) > 1 && name != "*":
		return nil, fmt.Errorf("that could be %s or %s: write the full name", found[0].Name, found[1].Name)
	}
	return found, nil
}

// findColumns looks up a column of one table, or of every table if the path names none.
func findColumns(tables []*table, path []string) ([]*column, error) {
	if len(path) > 1 {
		var err error
		if tables, err = findTables(tables, path[:len(path)-1]); err != nil {
			return nil, err
		}
	}
	var found []*column
	for _, t := range tables {
		found = append(found, matching(t.Columns, func(c *column, same func(a, b string) bool) bool {
			return same(c.Name, path[len(path)-1])
		})...)
	}
	if len(found) == 0 {
		return nil, errors.New("no such column: check the spelling")
	}
	return found, nil
}

// flag returns a flag with its value quoted for a shell.
func flag(name string, value fmt.Stringer) string {
	text := value.String()
	if strings.ContainsAny(text, `"'()*`) {
		text = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return name + " " + text
}
