package gormplugin

import (
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// plainKeys is a shortcut to the keys of the commonest create: structs of a model
// with one ID field, an int64. It checks the rows' type once, where eachRow
// checks it for each row.
type plainKeys struct {
	rows  reflect.Value
	list  bool
	index []int
}

// plainIndex returns where such a model keeps its key, and nil for any other.
func (p *plan) plainIndex() []int {
	if len(p.generated) != 1 || !slices.Equal(p.generated, p.required) {
		return nil
	}
	key := p.generated[0]
	if key.FieldType.Kind() != reflect.Int64 || slices.Min(key.StructField.Index) < 0 { // behind an embedded pointer
		return nil
	}
	return key.StructField.Index
}

func plainKeysOf(stmt *gorm.Statement, plan *plan) (plainKeys, bool) {
	rows := stmt.ReflectValue
	if plan.plain == nil || !rows.IsValid() {
		return plainKeys{}, false
	}
	list, t := rows.Kind() == reflect.Slice, rows.Type()
	if list {
		if t = t.Elem(); t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
	}
	return plainKeys{rows, list, plan.plain}, t == stmt.Schema.ModelType && (list || rows.CanSet())
}

// at returns the key of a row, or the invalid Value if the row is nil.
func (k *plainKeys) at(i int) reflect.Value {
	v := k.rows
	if k.list {
		if v = reflect.Indirect(v.Index(i)); !v.IsValid() {
			return v
		}
	}
	for _, field := range k.index {
		v = v.Field(field)
	}
	return v
}

// allSet reports whether there is nothing for checkKeys to refuse.
func (k *plainKeys) allSet(rows int) bool {
	for i := range rows {
		if key := k.at(i); !key.IsValid() || key.Int() == 0 {
			return false
		}
	}
	return true
}

// fill sets the zero keys. It gives up at a nil row, and leaves eachRow to refuse it.
func (k *plainKeys) fill(stmt *gorm.Statement, ids *supply, field *schema.Field) (done bool, err error) {
	for i := range countRows(stmt) {
		key := k.at(i)
		if !key.IsValid() {
			return false, nil
		}
		if key.Int() != 0 {
			ids.wanted--
			continue
		}
		id, err := ids.next(stmt.Context, field)
		if err != nil {
			return true, inRow(stmt, i, err)
		}
		key.SetInt(int64(id))
	}
	return true, nil
}
