package gormplugin

import (
	"fmt"
	"reflect"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// row is one struct, or one map[string]any, of those being created.
type row struct {
	record  reflect.Value
	columns map[string]any
}

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

func countRows(stmt *gorm.Statement) int {
	if isList(stmt.ReflectValue) {
		return stmt.ReflectValue.Len()
	}
	return 1
}

// eachRow visits the rows in the order in which GORM inserts them.
func eachRow(stmt *gorm.Statement, visit func(row) error) error {
	list := stmt.ReflectValue
	if !isList(list) {
		return visitRow(stmt.Schema, list, visit)
	}
	for i := range list.Len() {
		if err := visitRow(stmt.Schema, reflect.Indirect(list.Index(i)), visit); err != nil {
			return inRow(stmt, i, err)
		}
	}
	return nil
}

// inRow says which row of a list an error is about.
func inRow(stmt *gorm.Statement, i int, err error) error {
	if !isList(stmt.ReflectValue) {
		return err
	}
	return fmt.Errorf("row %d: %w", i, err)
}

func visitRow(model *schema.Schema, v reflect.Value, visit func(row) error) error {
	if !v.IsValid() || v.Kind() == reflect.Map && v.IsNil() {
		return fmt.Errorf("%w: cannot create nil", gorm.ErrInvalidData)
	}
	if v.Type() == model.ModelType || v.Type().ConvertibleTo(model.ModelType) {
		return visit(row{record: v})
	}
	if columns, ok := v.Interface().(map[string]any); ok && v.Kind() == reflect.Map {
		return visit(row{columns: columns})
	}
	return fmt.Errorf("%w: cannot create a %s; pass the model or a map[string]any", gorm.ErrInvalidData, v.Type())
}

// locate finds a field of the struct. Behind a nil embedded pointer it
// allocates if asked to, and gives the invalid Value otherwise.
func (r row) locate(field *schema.Field, allocate bool) reflect.Value {
	v := r.record
	for _, index := range field.StructField.Index {
		if index >= 0 {
			v = v.Field(index)
			continue
		}
		v = v.Field(-index - 1) // GORM's notation for an embedded pointer
		if v.IsNil() {
			if !allocate {
				return reflect.Value{}
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = v.Elem()
	}
	return v
}

func (r row) isZero(field *schema.Field) bool {
	if r.columns == nil {
		return isZero(r.locate(field, false))
	}
	return isZero(reflect.ValueOf(r.columns[field.DBName])) && isZero(reflect.ValueOf(r.columns[field.Name]))
}

// field returns what the row holds for a field, or the invalid Value.
func (r row) field(field *schema.Field) reflect.Value {
	if r.columns == nil {
		return r.locate(field, false)
	}
	if value, ok := r.columns[field.DBName]; ok {
		return reflect.ValueOf(value)
	}
	return reflect.ValueOf(r.columns[field.Name])
}

func (r row) checkSettable(field *schema.Field) error {
	if r.columns == nil && !r.record.CanSet() {
		return fmt.Errorf("%w: cannot set %s in a copy; pass a pointer to Create", gorm.ErrInvalidValue, field.Name)
	}
	return nil
}

// set stores id in a row that passed checkSettable. Zero clears the field.
func (r row) set(field *schema.Field, id sqltype.ID) {
	if r.columns == nil {
		store(r.locate(field, true), id)
		return
	}
	value := reflect.New(field.IndirectFieldType).Elem()
	store(value, id)
	// A map may name the field or the column, and GORM would insert both.
	_, byName := r.columns[field.Name]
	_, byColumn := r.columns[field.DBName]
	if byName {
		r.columns[field.Name] = value.Interface()
	}
	if byColumn || !byName {
		r.columns[field.DBName] = value.Interface()
	}
}
