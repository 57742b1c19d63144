package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Filling is the SQL that fills the twins of one table.
type Filling struct {
	Table model.Name
	// HasUnfilledRows is the query that tells whether any rows are left.
	HasUnfilledRows string
	// Fill returns the statement that fills the unfilled rows in a batch.
	Fill func(batch string) string
}

// FillingOf returns the Filling of a table in the UUID shape, whose triggers are silent in the backfill.
func FillingOf(t *model.Table) Filling {
	return Filling{t.Name, HasUnfilledRows(t), func(batch string) string { return Fill(t, batch) }}
}

// FillingOfLeaf returns the Filling of a leaf in any phase. Rows lack their twins if they were written
// while it was not attached. With bothWays, the partitioned table's triggers are past the backfill.
func FillingOfLeaf(t *model.Table, leaf *model.Member, bothWays bool) Filling {
	isAttached := bothWays && topOf(leaf).Name == t.Name
	if leaf.Shape == model.UUID && !isAttached {
		return FillingOf(t.As(leaf))
	}
	var tests, sets []string
	for _, c := range t.Columns {
		value, twin := ident(c.Name), ident(c.Twin(leaf.Shape))
		tests = append(tests, fmt.Sprintf("t.%s IS NULL AND t.%s IS NOT NULL", twin, value))
		if leaf.Shape == model.UUID {
			// The trigger fills the twin. If the twin were set, it would spell the UUID anew.
			sets = append(sets, value+" = t."+value)
		} else {
			sets = append(sets, fmt.Sprintf("%s = coalesce(t.%[1]s, (%s)::%s)", twin, uuidOf(c, "t."+value), c.Type))
		}
	}
	unfilled := "(" + strings.Join(tests, " OR ") + ")"
	return Filling{
		Table:           leaf.Name,
		HasUnfilledRows: "SELECT EXISTS (SELECT FROM " + leaf.SQL() + " t WHERE " + unfilled + ")",
		Fill: func(batch string) string {
			return fmt.Sprintf("UPDATE %s t SET %s WHERE %s AND %s", leaf.SQL(), strings.Join(sets, ", "), unfilled, batch)
		},
	}
}

func topOf(m *model.Member) *model.Member {
	for m.Parent != nil {
		m = m.Parent
	}
	return m
}

// uuidOf returns the UUID for a column's ID. It adds a pair to the map if there is none.
func uuidOf(c *model.Column, id string) string {
	if c.IsArray() {
		return expr.UUIDsOf(c, id)
	}
	special := "WHEN " + id + " IS NULL THEN NULL"
	if c.Blank {
		special += " WHEN " + id + " = 0 THEN " + sqltext.Literal(expr.Blank(c))
	}
	return "CASE " + special + " ELSE (snowkey.pair(NULL, " + id + ", false)).old_key END"
}

// ChecksOfDetached returns the queries that verify a table that has been detached from t. It may have lost
// its foreign keys, so its references are compared with the map.
func ChecksOfDetached(t *model.Table, m *model.Member) ([]Check, error) {
	detached := t.As(m)
	detached.Columns = nil
	for _, c := range t.Columns {
		loose := *c
		loose.Loose = !c.Owns
		detached.Columns = append(detached.Columns, &loose)
	}
	return Checks(&model.Plan{Tables: []*model.Table{detached}}, model.Everywhere(m.Shape))
}
