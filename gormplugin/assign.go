package gormplugin

import (
	"fmt"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// assignment records the IDs that one upsert was given.
type assignment struct {
	slots       []slot
	association bool // GORM is saving another model's associations
}

type slot struct {
	row   row
	field *schema.Field
	id    sqltype.ID
}

const (
	assignmentKey = "snowkey:assignment"
	// associationKey is among the settings of GORM's own association saves.
	// Were it renamed, they would only cost a lookup more.
	associationKey = "gorm:saved_association_map"
)

// assign fills the zero ID fields of the statement's rows.
func (p *plugin) assign(db *gorm.DB, plan *plan) error {
	if len(plan.generated)+len(plan.required) == 0 {
		return nil
	}
	stmt := db.Statement
	fields, err := selectFields(stmt, plan)
	if err != nil {
		return err
	}
	if list, ok := stmt.Dest.([]map[string]any); ok && plan.readBack {
		// GORM can scan RETURNING only into a pointer to such a slice.
		stmt.Dest = new(slices.Clip(list))
	}
	// A plain create need not remember its IDs, and allocates nothing here.
	var made *assignment
	if _, isUpsert := conflictOf(stmt); isUpsert || hookMayAddUpsert(stmt) {
		made = new(assignment)
		_, made.association = stmt.Settings.Load(associationKey)
		stmt.Settings.Store(assignmentKey, made)
	}
	ids := supply{gen: p.gen, wanted: countRows(stmt) * len(fields)}
	if keys, ok := plainKeysOf(stmt, plan); ok && made == nil && len(fields) == 1 {
		if done, err := keys.fill(stmt, &ids, fields[0]); done {
			return err
		}
	}
	return eachRow(stmt, func(r row) error {
		for _, field := range fields {
			if !r.isZero(field) {
				ids.wanted--
				continue
			}
			if err := r.checkSettable(field); err != nil {
				return err
			}
			id, err := ids.next(stmt.Context, field)
			if err != nil {
				return err
			}
			r.set(field, id)
			if made != nil {
				made.slots = append(made.slots, slot{r, field, id})
			}
		}
		return nil
	})
}

// hookMayAddUpsert reports whether a statement needs an assignment in case a
// hook makes it an upsert. Only MySQL's lookups depend on which IDs are new.
func hookMayAddUpsert(stmt *gorm.Statement) bool {
	hooked := stmt.Schema.BeforeCreate || stmt.Schema.BeforeSave
	return hooked && !stmt.SkipHooks && stmt.Name() == mysql
}

// selectFields adds the ID fields to a Select that lacks them, and returns
// the generated ones that are not omitted.
func selectFields(stmt *gorm.Statement, plan *plan) ([]*schema.Field, error) {
	if len(stmt.Selects)+len(stmt.Omits) == 0 {
		return plan.generated, nil
	}
	selected, restricted := stmt.SelectAndOmitColumns(true, false)
	for _, field := range slices.Concat(plan.required, plan.generated) {
		included, named := selected[field.DBName]
		switch {
		case named && !included && field.PrimaryKey:
			return nil, fmt.Errorf("%w: Omit leaves out the primary key %s; remove it from Omit",
				gorm.ErrPrimaryKeyRequired, field.Name)
		case !named:
			selected[field.DBName] = true
			if restricted {
				// Clip, because sessions share the slice.
				stmt.Selects = append(slices.Clip(stmt.Selects), field.DBName)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(plan.generated), func(f *schema.Field) bool { return !selected[f.DBName] }), nil
}

// assignmentOf may return nothing if the statement became an upsert only in a hook.
func assignmentOf(stmt *gorm.Statement) assignment {
	stored, _ := stmt.Settings.Load(assignmentKey)
	if made, ok := stored.(*assignment); ok {
		return *made
	}
	return assignment{}
}

// trusted reports whether the rows are associations that all came with their
// keys. Those name stored rows, and need no lookup.
func (a assignment) trusted() bool { return a.association && len(a.slots) == 0 }

// undo takes back the IDs of a failed upsert. A retry would otherwise trust
// them as the keys of stored rows.
func (a assignment) undo() {
	for _, s := range a.slots {
		s.row.set(s.field, 0)
	}
}
