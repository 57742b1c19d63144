package script

import (
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// leafTwin writes expressions on a column's twin, in a row that no trigger has seen. The row has the alias t.
type leafTwin struct {
	column *model.Column
	shape  model.Shape
}

func (l leafTwin) name() string { return l.column.Twin(l.shape) }

func (l leafTwin) valueAndTwin() (value, twin string) {
	return "t." + ident(l.column.Name), "t." + ident(l.name())
}

func (l leafTwin) uuidAndID() (uuid, id string) {
	uuid, id = l.column.Names(l.shape)
	return "t." + ident(uuid), "t." + ident(id)
}

// isMissing tests for a twin that was left out. That of an array may have got its default instead.
func (l leafTwin) isMissing() string {
	value, twin := l.valueAndTwin()
	test := fmt.Sprintf("%s IS NULL AND %s IS NOT NULL", twin, value)
	if l.column.IsArray() {
		test += fmt.Sprintf(" OR cardinality(%s) = 0 AND cardinality(%s) IS DISTINCT FROM 0", twin, value)
	}
	return test
}

// computed gives the twin that belongs with the column.
func (l leafTwin) computed() string {
	value, _ := l.valueAndTwin()
	if l.shape == model.UUID {
		return idOf(l.column, value)
	}
	return "(" + uuidOf(l.column, value) + ")::" + l.column.Type
}

// disagrees tests for a column and a twin that are no pair of the map.
func (l leafTwin) disagrees() string {
	uuid, id := l.uuidAndID()
	if !l.column.IsArray() {
		return areNoPair(l.column, uuid, id)
	}
	return fmt.Sprintf("cardinality(%s) IS DISTINCT FROM cardinality(%s) "+
		"OR EXISTS (SELECT FROM unnest(%[1]s, %[2]s) e (key, id) WHERE %s)",
		uuid, id, areNoPair(l.column.Element(), "e.key", "e.id"))
}

func areNoPair(c *model.Column, uuid, id string) string {
	known := "(SELECT m.id FROM snowkey.map m WHERE m.uuid = " + expr.AsUUID(c, uuid) + ")"
	if c.Blank {
		known = "CASE WHEN " + expr.IsBlank(c, uuid) + " THEN 0 ELSE " + known + " END"
	}
	return fmt.Sprintf("((%s IS NULL) <> (%s IS NULL) OR %[2]s IS DISTINCT FROM %s)", uuid, id, known)
}

// mayBeDefault reports whether the column and its twin each have a default that makes up a key.
func (l leafTwin) mayBeDefault() bool {
	return l.shape == model.Bigint && l.column.HasDefault && !l.column.IsArray()
}

// isUnmapped tests for a UUID and an ID of which the map has neither.
func (l leafTwin) isUnmapped() string {
	uuid, id := l.uuidAndID()
	return fmt.Sprintf("%s <> 0 AND %s IS NOT NULL AND (SELECT m.id FROM snowkey.map m WHERE m.id = %[1]s) IS NULL "+
		"AND (SELECT m.id FROM snowkey.map m WHERE m.uuid = %[2]s) IS NULL", id, expr.AsUUID(l.column, uuid))
}

// mapped adds the row's pair to the map, and gives its UUID.
func (l leafTwin) mapped() string {
	uuid, id := l.uuidAndID()
	return fmt.Sprintf("(snowkey.pair(%s::text, %s, false)).old_key::%s", uuid, id, l.column.Type)
}

// leftBehind returns a test for each foreign key whose action can have changed the column of a detached
// table. The twin then still names a row that is gone.
func (l leafTwin) leftBehind(p *model.Plan, shapes model.Shapes, t *model.Table, leaf *model.Member) []string {
	top := topOf(leaf)
	if top.Name == t.Name {
		return nil
	}
	var tests []string
	for _, k := range p.ForeignKeys {
		i, parent, key := slices.Index(k.Columns, l.column.Name), p.Table(k.Parent), keyOn(t, top, k)
		if k.On != t.Name || i < 0 || parent == nil || key == nil || !slices.Contains(key.Columns, l.column.Name) {
			continue
		}
		uuid, id := expr.Columns("p", parent, k.ParentColumns[i], shapes.OfTable(k.Parent))
		referred := map[model.Shape]string{model.UUID: uuid, model.Bigint: id}[l.shape]
		tests = append(tests, fmt.Sprintf("%s AND NOT EXISTS (SELECT FROM %s p WHERE %s = %s)",
			l.disagrees(), k.Parent.SQL(), referred, l.formerValue()))
	}
	return tests
}

// formerValue gives the column's value that belongs with the twin. It asks the map, since the parent may
// have lost its own twins.
func (l leafTwin) formerValue() string {
	_, twin := l.valueAndTwin()
	switch {
	case l.shape == model.Bigint:
		return "(SELECT m.id FROM snowkey.map m WHERE m.uuid = " + expr.AsUUID(l.column, twin) + ")"
	case l.column.Kind == model.TextKind:
		return `(SELECT coalesce(m.spelling, m.uuid::text) FROM snowkey.map m WHERE m.id = ` + twin + `) COLLATE "default"`
	default:
		return "(SELECT m.uuid FROM snowkey.map m WHERE m.id = " + twin + ")"
	}
}
