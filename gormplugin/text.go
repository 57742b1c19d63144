package gormplugin

import (
	"cmp"
	"database/sql"
	"maps"
	"reflect"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

var nullStringType = reflect.TypeFor[sql.NullString]()

func isText(field *schema.Field) bool {
	t := field.IndirectFieldType
	return field.Serializer == nil && (t.Kind() == reflect.String || t == nullStringType)
}

// textFor returns the decimal text of an ID that is meant for a text field of
// the model. It reports false for any other field or value.
func textFor(model *schema.Schema, name string, value any) (string, bool) {
	// LookUpField would allocate for each name that it does not find.
	field := cmp.Or(model.FieldsByDBName[name], model.FieldsByName[name])
	if field == nil || !isText(field) || !isIDType(reflect.TypeOf(value)) {
		return "", false
	}
	id, ok := integerOf(value)
	return id.String(), ok
}

// textsFor returns the entries of a map that textFor changes, or nil.
func textsFor(model *schema.Schema, columns map[string]any) map[string]any {
	var texts map[string]any
	for name, value := range columns {
		if text, ok := textFor(model, name, value); ok {
			if texts == nil {
				texts = map[string]any{}
			}
			texts[name] = text
		}
	}
	return texts
}

// spellCreatedMaps turns the IDs in the text fields of new rows into decimal
// text. PostgreSQL's driver cannot send an integer to a text column.
func spellCreatedMaps(db *gorm.DB) {
	stmt := db.Statement
	if db.Error != nil || stmt.Schema == nil || !holdsMaps(stmt) {
		return
	}
	// Refusing a row that is no map[string]any is left to others.
	_ = eachRow(stmt, func(r row) error {
		maps.Copy(r.columns, textsFor(stmt.Schema, r.columns))
		return nil
	})
}

// spellUpdatedMap does the same for an update. GORM also copies those values
// into the model, where an ID would become "\uFFFD".
func spellUpdatedMap(db *gorm.DB) {
	stmt := db.Statement
	assignments, ok := stmt.Dest.(map[string]any)
	if !ok || stmt.Schema == nil {
		return
	}
	if texts := textsFor(stmt.Schema, assignments); texts != nil {
		assignments = maps.Clone(assignments) // the caller may share the map between updates
		maps.Copy(assignments, texts)
		stmt.Dest = assignments
	}
}
