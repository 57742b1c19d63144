package gormplugin

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// checkRows refuses a row with a zero key or a spoiled reference, once hooks and
// belongs-to associations have had their turn to set them.
func checkRows(db *gorm.DB, plan *plan) error {
	stmt := db.Statement
	if keys, ok := plainKeysOf(stmt, plan); ok && len(plan.texts) == 0 && keys.allSet(countRows(stmt)) {
		return nil
	}
	err := eachRow(stmt, func(r row) error { return checkRow(r, plan) })
	if len(plan.generated)+len(plan.required) == 0 && errors.Is(err, gorm.ErrInvalidData) {
		return nil // GORM decides what it can create of a model that has no ID key
	}
	return err
}

func checkRow(r row, plan *plan) error {
	for _, field := range plan.required {
		if !r.isZero(field) {
			continue
		}
		advice := `set it or its association; if it is the row's own ID and no foreign key, tag it snowkey:"generate"`
		if slices.Contains(plan.generated, field) {
			advice = "a hook or a callback cleared it"
		}
		return fmt.Errorf("%w: %s is zero: %s", gorm.ErrPrimaryKeyRequired, field.Name, advice)
	}
	if field := plan.unfilled; field != nil && isStoredAsZero(r.field(field)) {
		return unfilledKeyError(field)
	}
	for _, field := range plan.texts {
		// Every real ID is too large for a character, and converts to this one.
		if text := reflect.Indirect(r.field(field)); text.Kind() == reflect.String && text.String() == "\uFFFD" {
			return fmt.Errorf(`%w: %s holds "\uFFFD", which is what an ID becomes when it is converted to a string; `+
				"set it with the ID's String method", gorm.ErrInvalidField, field.Name)
		}
	}
	return nil
}

func isStoredAsZero(v reflect.Value) bool {
	if !v.IsValid() {
		return false
	}
	id, ok := integerOf(v.Interface())
	return ok && id == 0
}

func unfilledKeyError(field *schema.Field) error {
	advice := "declare it as a struct that embeds sqltype.ID or opaque.ID"
	if canHoldID(field.FieldType) {
		advice = `tag the field snowkey:"generate"`
	}
	return fmt.Errorf(`%w: %s is zero, and the plugin does not fill the type %s: %s, or tag it snowkey:"-" to store 0`,
		gorm.ErrPrimaryKeyRequired, field.Name, field.FieldType, advice)
}
