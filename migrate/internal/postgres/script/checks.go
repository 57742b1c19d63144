package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// Check is a query for one kind of fault. For each object that has it, it gives the object's index,
// the number of faulty rows, and the values of one of them.
type Check struct {
	// Subject says in an error what was being checked.
	Subject string
	Objects []string
	Problem string
	SQL     string
	// Rows estimates how many rows it reads, which is what its time depends on.
	Rows int64
}

// Checks returns the queries that verify every row. The longest come last, so that the others tell
// how long those will take.
func Checks(p *model.Plan, shapes model.Shapes) ([]Check, error) {
	checks, err := checkArrays(p, shapes)
	if err != nil {
		return nil, err
	}
	for _, k := range p.ForeignKeys {
		if !k.Valid {
			continue
		}
		check, err := checkReference(p, k, shapes)
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	for tables := range slices.Chunk(p.Tables, tablesAtOnce) {
		check, err := checkKeys(tables, shapes)
		if err != nil {
			return nil, err
		}
		if len(check.Objects) > 0 {
			checks = append(checks, check)
		}
	}
	return checks, nil
}

// checkKeys compares the keys and the loose references with the map. It takes many tables at once,
// because PostgreSQL would otherwise read the whole map for each.
func checkKeys(tables []*model.Table, shapes model.Shapes) (Check, error) {
	type source struct {
		Table                       model.Name
		UUID, Text, Bigint, IsBlank string
	}
	check := Check{Subject: "the keys", Problem: "have an ID that is not their UUID's"}
	var sources []source
	for _, t := range tables {
		for _, c := range t.Columns {
			if !c.Owns && !c.Loose || c.IsArray() {
				continue
			}
			uuid, bigint := expr.Columns("t", t, c.Name, shapes.OfTable(t.Name))
			s := source{Table: t.Name, UUID: expr.AsUUID(c, uuid), Text: "NULL", Bigint: bigint, IsBlank: "false"}
			if c.Kind == model.TextKind {
				s.Text = uuid
			}
			if c.Blank {
				s.IsBlank = expr.IsBlank(c, uuid)
			}
			sources = append(sources, s)
			check.Objects = append(check.Objects, t.Dot(c.Name))
			// It reads as many rows of the map.
			check.Rows += 2 * t.Rows
		}
	}
	var err error
	check.SQL, err = sqltext.Render(templates, "check_keys", sources)
	return check, err
}

// checkReference compares the columns that a foreign key guards with their parent in both shapes,
// which proves the reference and, through the parent, the ID.
func checkReference(p *model.Plan, k *model.ForeignKey, shapes model.Shapes) (Check, error) {
	child, parent := p.Table(k.On), p.Table(k.Parent)
	var uuids, bigints, matches []string
	for i, name := range k.Columns {
		uuid, bigint := expr.Columns("t", child, name, shapes.OfTable(k.On))
		parentUUID, parentBigint := expr.Columns("p", parent, k.ParentColumns[i], shapes.OfTable(k.Parent))
		uuids = append(uuids, uuid)
		bigints = append(bigints, bigint)
		matches = append(matches, parentBigint+" = "+bigint)
		if uuid != bigint {
			matches = append(matches, parentUUID+" = "+uuid)
		}
	}
	sql, err := sqltext.Render(templates, "check_reference", struct {
		Child, Parent           model.Name
		UUIDs, Bigints, Matches string
	}{k.On, k.Parent, strings.Join(uuids, ", "), strings.Join(bigints, ", "), strings.Join(matches, " AND ")})
	object := k.IDAs(model.ForeignKeyObject).String()
	return Check{
		Subject: object,
		Objects: []string{object},
		Problem: fmt.Sprintf("do not refer to one row of %s by both UUID and ID", k.Parent),
		SQL:     sql,
		Rows:    child.Rows + parent.Rows,
	}, err
}
