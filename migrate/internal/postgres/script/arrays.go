package script

import (
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// checkArrays returns a check for each array column.
func checkArrays(p *model.Plan, shapes model.Shapes) ([]Check, error) {
	var checks []Check
	for _, t := range p.Tables {
		for _, c := range model.Filter(t.Columns, (*model.Column).IsArray) {
			check, err := checkArray(t, c, shapes.OfTable(t.Name))
			if err != nil {
				return nil, err
			}
			checks = append(checks, check)
		}
	}
	return checks, nil
}

// checkArray compares an array column with its twin, place by place, through the map.
func checkArray(t *model.Table, c *model.Column, shape model.Shape) (Check, error) {
	uuids, ids := expr.Columns("t", t, c.Name, shape)
	isBlank := "false"
	if c.Blank {
		isBlank = expr.IsBlank(c.Element(), "e.key")
	}
	sql, err := sqltext.Render(templates, "check_array", struct {
		Table                     model.Name
		UUIDs, IDs, UUID, IsBlank string
	}{t.Name, uuids, ids, expr.AsUUID(c.Element(), "e.key"), isBlank})
	return Check{
		Subject: t.Dot(c.Name),
		Objects: []string{t.Dot(c.Name)},
		Problem: "have IDs that are not their UUIDs'",
		SQL:     sql,
		Rows:    2 * t.Rows,
	}, err
}
