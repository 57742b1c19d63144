package survey

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

const wildcard = "*"

// choices are the user's decisions with their names looked up.
type choices struct {
	only, skip            []*table
	refs, keep, createdAt []*column
	// orders holds the byte order that was given for a table, and under nil the one for all others.
	orders map[*table]model.Form
}

func (c choices) selects(t *table) bool {
	return (len(c.only) == 0 || slices.Contains(c.only, t)) && !slices.Contains(c.skip, t)
}

func (c choices) keeps(col *column) bool  { return slices.Contains(c.keep, col) }
func (c choices) forces(col *column) bool { return slices.Contains(c.refs, col) }

func (c choices) order(t *table) model.Form {
	if order, ok := c.orders[t]; ok {
		return order
	}
	return c.orders[nil]
}

// resolver looks names up, and collects every mistake in them.
type resolver struct {
	tables   []*table
	mistakes []error
}

func resolve(in run.Choices, tables []*table) (choices, error) {
	r := &resolver{tables: tables}
	c := choices{
		only: r.tableList("--tables", in.Tables), skip: r.tableList("--skip", in.Skip),
		refs: r.columnList("--ref", in.Refs), createdAt: r.columnList("--created-at", in.CreatedAt),
		orders: r.orders(in.ByteOrder),
	}
	for _, name := range in.Keep {
		for _, col := range r.columnList("--keep", []string{name}) {
			// A column that --ref names is an exception to a wildcard.
			if !c.forces(col) {
				c.keep = append(c.keep, col)
			} else if !strings.HasSuffix(name, wildcard) {
				r.fail("%s is named by both --ref and --keep: choose one", col)
			}
		}
	}
	for _, col := range c.refs {
		if !col.canHoldUUID() {
			r.fail("--ref %s: only text, binary(16) and uuid columns can migrate, and this is %s", col, col.Type)
		}
	}
	for _, col := range c.createdAt {
		if col.class() == model.Other {
			r.fail("--created-at %s: name a timestamp, date or Unix-time column; this is %s", col, col.Type)
		}
	}
	return c, errors.Join(r.mistakes...)
}

func (r *resolver) fail(format string, args ...any) {
	r.mistakes = append(r.mistakes, fmt.Errorf(format, args...))
}

func (r *resolver) tableList(flag string, names []string) []*table {
	var all []*table
	for _, name := range names {
		all = append(all, r.findTables(flag, name, path(name))...)
	}
	return all
}

func (r *resolver) findTables(flag, given string, path []string) []*table {
	found := run.Matching(r.tables, func(t *table, same run.SameName) bool {
		return len(path) == 1 && (path[0] == wildcard || same(t.Name, path[0]))
	})
	switch {
	case len(path) > 1:
		r.fail("%s %s: leave the database's name out, since the DSN gives it", flag, given)
	case len(found) == 0:
		r.fail("%s %s: no such table in this database: check the spelling and the DSN", flag, given)
	case len(found) > 1 && path[0] != wildcard:
		r.fail("%s %s: that could be %s or %s: write it in its own letter case", flag, given, found[0].Name, found[1].Name)
	}
	return found
}

func (r *resolver) columnList(flag string, names []string) []*column {
	var all []*column
	for _, given := range names {
		path := path(given)
		name, tables := path[len(path)-1], r.tables
		if len(path) == 1 && flag != "--created-at" || name == wildcard && flag != "--keep" {
			r.fail("%s %s: write it as table.column", flag, given)
			continue
		}
		if len(path) > 1 {
			tables = r.findTables(flag, given, path[:len(path)-1])
		}
		before := len(all)
		for _, t := range tables {
			isNamed := func(c *column) bool { return name == wildcard || strings.EqualFold(c.Name, name) }
			all = append(all, model.Filter(t.columns, isNamed)...)
		}
		if len(all) == before && len(tables) > 0 {
			r.fail("%s %s: no such column: check the spelling", flag, given)
		}
	}
	return all
}

func (r *resolver) orders(entries []string) map[*table]model.Form {
	orders := map[*table]model.Form{}
	for _, entry := range entries {
		i := strings.LastIndex(entry, "=")
		order := model.Form(strings.ToLower(strings.TrimSpace(entry[i+1:])))
		if order != model.Standard && order != model.Swapped {
			r.fail("--byte-order %s: write standard or swapped, or for one table such as sessions=swapped", entry)
		}
		if i < 0 {
			orders[nil] = order
			continue
		}
		for _, t := range r.findTables("--byte-order", entry, path(entry[:i])) {
			orders[t] = order
		}
	}
	return orders
}

var pathPart = regexp.MustCompile("\"((?:[^\"]|\"\")*)\"|`((?:[^`]|``)*)`|([^.]+)")

// path splits a dotted name that a person typed. Double quotes or backticks keep a dot inside a name.
func path(text string) []string {
	var parts []string
	for _, match := range pathPart.FindAllStringSubmatch(strings.TrimSpace(text), -1) {
		parts = append(parts, strings.ReplaceAll(match[1], `""`, `"`)+strings.ReplaceAll(match[2], "``", "`")+match[3])
	}
	if len(parts) == 0 {
		return []string{""}
	}
	return parts
}

// flagName writes a name so that path, and a list of flags, read it back.
func flagName(name string) string {
	if strings.ContainsAny(name, ".,\"`( ") {
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return name
}

// Choose returns those of the named tables that Tables and Skip choose.
func Choose(given run.Choices, names []string) ([]string, error) {
	var tables []*table
	for _, name := range names {
		tables = append(tables, &table{Table: &catalog.Table{Name: name}})
	}
	c, err := resolve(run.Choices{Tables: given.Tables, Skip: given.Skip}, tables)
	var chosen []string
	for _, t := range model.Filter(tables, c.selects) {
		chosen = append(chosen, t.Name)
	}
	return chosen, err
}
