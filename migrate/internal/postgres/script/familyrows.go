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
// while it was not attached. It writes only twins: an empty column beside a twin that is set may have been
// cleared on purpose, so that is left to verification.
func FillingOfLeaf(p *model.Plan, shapes model.Shapes, t *model.Table, leaf *model.Member) (Filling, error) {
	var twins, tests, sets []string
	for _, c := range t.Columns {
		twin := leafTwin{c, leaf.Shape}
		isStale := strings.Join(append(twin.leftBehind(p, shapes, t, leaf), twin.isMissing()), " OR ")
		value := "WHEN " + isStale + " THEN " + twin.computed()
		tests = append(tests, isStale)
		if twin.mayBeDefault() {
			value += " WHEN " + twin.isUnmapped() + " THEN " + twin.mapped()
			tests = append(tests, twin.isUnmapped())
		}
		twins = append(twins, twin.name())
		sets = append(sets, fmt.Sprintf("%s = CASE %s ELSE t.%[1]s END", ident(twin.name()), value))
	}
	guard, err := sqltext.RenderBlock(templates, "refuse_own_triggers", struct {
		Table       model.Name
		Twins       []string
		Ours, Guard string
	}{leaf.Name, twins, model.OursPattern, model.BackfillSetting})
	unfilled := "(" + strings.Join(tests, " OR ") + ")"
	return Filling{
		Table:           leaf.Name,
		HasUnfilledRows: "SELECT EXISTS (SELECT FROM " + leaf.SQL() + " t WHERE " + unfilled + ")",
		Fill: func(batch string) string {
			return fmt.Sprintf("%s; UPDATE %s t SET %s WHERE %s AND %s",
				guard, leaf.SQL(), strings.Join(sets, ", "), unfilled, batch)
		},
	}, err
}

// HasRowsOutOfStep returns the query that tells whether a small leaf has rows to fill or to verify. Unlike
// the checks, it never reads the whole map, so it can run under a lock.
func HasRowsOutOfStep(t *model.Table, leaf *model.Member) string {
	var tests []string
	for _, c := range t.Columns {
		tests = append(tests, leafTwin{c, leaf.Shape}.disagrees())
	}
	return "SELECT EXISTS (SELECT FROM " + leaf.SQL() + " t WHERE " + strings.Join(tests, " OR ") + ")"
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

// ChecksOfMember returns the queries that verify one member of t's family. It may have no foreign keys,
// so its references are compared with the map.
func ChecksOfMember(t *model.Table, m *model.Member) ([]Check, error) {
	alone := t.As(m)
	alone.Columns = nil
	for _, c := range t.Columns {
		loose := *c
		loose.Loose = !c.Owns
		alone.Columns = append(alone.Columns, &loose)
	}
	return Checks(&model.Plan{Tables: []*model.Table{alone}}, model.Everywhere(m.Shape))
}
