package gormplugin

import (
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"
)

// repairConditions corrects the conditions that GORM builds wrongly from IDs.
// It leaves SQL that the user wrote alone.
func repairConditions(db *gorm.DB) {
	stmt := db.Statement
	if db.Error != nil || stmt.Schema == nil {
		return
	}
	if _, err := checkReferences(stmt.Schema); err != nil {
		fail(db, err)
		return
	}
	c := stmt.Clauses["WHERE"]
	where, _ := c.Expression.(clause.Where)
	if repaired, changed := repairAll(stmt, where.Exprs); changed {
		c.Expression = clause.Where{Exprs: repaired}
		stmt.Clauses["WHERE"] = c
	}
}

// repairAll copies the list before it changes it, because sessions share conditions.
func repairAll(stmt *gorm.Statement, conditions []clause.Expression) (_ []clause.Expression, changed bool) {
	for i, condition := range conditions {
		repaired := repair(stmt, condition)
		if repaired == nil {
			continue
		}
		if !changed {
			conditions, changed = slices.Clone(conditions), true
		}
		conditions[i] = repaired
	}
	return conditions, changed
}

// repair returns nil for a condition that is right as it is.
func repair(stmt *gorm.Statement, condition clause.Expression) clause.Expression {
	switch c := condition.(type) {
	case clause.Eq:
		if value, changed := spell(stmt, c.Column, c.Value); changed {
			return clause.Eq{Column: c.Column, Value: value}
		}
	case clause.IN:
		if values, changed := spellEach(stmt, c.Values, func(int) any { return c.Column }); changed {
			return clause.IN{Column: c.Column, Values: values}
		}
	case clause.AndConditions:
		if keys, ok := listOfKeys(stmt.Schema, c.Exprs); ok {
			return clause.IN{Column: clause.PrimaryColumn, Values: keys}
		}
		if repaired, changed := repairAll(stmt, c.Exprs); changed {
			return clause.AndConditions{Exprs: repaired}
		}
	case clause.OrConditions:
		if repaired, changed := repairAll(stmt, c.Exprs); changed {
			return clause.OrConditions{Exprs: repaired}
		}
	case clause.NotConditions:
		if repaired, changed := repairAll(stmt, c.Exprs); changed {
			return clause.NotConditions{Exprs: repaired}
		}
	case clause.Where:
		if repaired, changed := repairAll(stmt, c.Exprs); changed {
			return clause.Where{Exprs: repaired}
		}
	}
	return nil
}

// spell turns an ID that is compared with a text field into decimal text. PostgreSQL's
// driver would refuse the integer. MySQL would compare floats, and match other IDs too.
func spell(stmt *gorm.Statement, column, value any) (_ any, changed bool) {
	if columns, composite := column.([]clause.Column); composite {
		parts, _ := value.([]any)
		if len(parts) != len(columns) {
			return value, false
		}
		return spellEach(stmt, parts, func(i int) any { return columns[i] })
	}
	return textFor(stmt.Schema, ownColumn(stmt, column), value)
}

func spellEach(stmt *gorm.Statement, values []any, columnOf func(i int) any) (_ []any, changed bool) {
	for i, value := range values {
		spelled, ok := spell(stmt, columnOf(i), value)
		if !ok {
			continue
		}
		if !changed {
			values, changed = slices.Clone(values), true
		}
		values[i] = spelled
	}
	return values, changed
}

// ownColumn returns the name of a column of the statement's table, and "" for another table's.
func ownColumn(stmt *gorm.Statement, column any) string {
	switch c := column.(type) {
	case string:
		return c
	case clause.Column:
		if slices.Contains([]string{"", clause.CurrentTable, stmt.Table, stmt.Schema.Table}, c.Table) {
			return c.Name
		}
	}
	return ""
}

// listOfKeys recognizes what GORM makes of Find(&users, []UserID{a, b}). It takes
// each UserID for a model whose ID field must match: "id = a AND id = b". The
// values are then of the embedded type, as no condition on a real User has them.
func listOfKeys(model *schema.Schema, conditions []clause.Expression) (keys []any, ok bool) {
	key := model.PrioritizedPrimaryField
	if key == nil || embeddedAt(key.IndirectFieldType) < 0 {
		return nil, false
	}
	for _, condition := range conditions {
		eq, _ := condition.(clause.Eq)
		column, _ := eq.Column.(clause.Column)
		if column.Name != "id" || reflect.TypeOf(eq.Value) != baseOf(key.FieldType) {
			return nil, false
		}
		keys = append(keys, eq.Value)
	}
	return keys, len(keys) > 1
}
