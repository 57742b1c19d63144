package gormplugin

import (
	"context"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"
)

// A reference is the field into which a relation copies a key. GORM copies by
// reflection, which turns an ID into "\uFFFD" in a string, and cuts it short in
// an int32. The code here gives the string the decimal text, and refuses the int32.

// referencesToIDs yields the references of the model's relations whose key is an ID.
func referencesToIDs(model *schema.Schema) iter.Seq2[*schema.Relationship, *schema.Reference] {
	return func(yield func(*schema.Relationship, *schema.Reference) bool) {
		r := &model.Relationships
		for _, relations := range [...][]*schema.Relationship{r.BelongsTo, r.HasOne, r.HasMany, r.Many2Many} {
			for _, relation := range relations {
				for _, ref := range relation.References {
					if refersToID(ref) && !yield(relation, ref) {
						return
					}
				}
			}
		}
	}
}

func refersToID(ref *schema.Reference) bool {
	return ref.PrimaryKey != nil && isIDField(ref.PrimaryKey) // the type of a polymorphic owner has no key
}

// checkReference refuses a reference that cannot take its key unharmed.
func checkReference(relation *schema.Relationship, ref *schema.Reference) error {
	var harm string
	switch ref.ForeignKey.IndirectFieldType.Kind() {
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Uint8, reflect.Uint16, reflect.Uint32,
		reflect.Float32, reflect.Float64:
		harm = "would lose digits of the ID"
	default:
		if !isText(ref.ForeignKey) || !isOpaque(ref.PrimaryKey.FieldType) {
			return nil
		}
		harm = "would show clients the number inside the opaque ID"
	}
	return fmt.Errorf("%w %s: its reference %s has the type %s, which %s; give it the key's type, %s",
		gorm.ErrUnsupportedRelation, relation.Name, fieldName(ref.ForeignKey), ref.ForeignKey.FieldType,
		harm, ref.PrimaryKey.IndirectFieldType)
}

func fieldName(field *schema.Field) string { return field.Schema.Name + "." + field.Name }

// checkReferences also reports whether any of the model's references is text.
func checkReferences(model *schema.Schema) (anyText bool, err error) {
	for relation, ref := range referencesToIDs(model) {
		if err := checkReference(relation, ref); err != nil {
			return false, err
		}
		anyText = anyText || isText(ref.ForeignKey)
	}
	return anyText, nil
}

// guardReferences wraps one of GORM's callbacks that save associations.
func guardReferences(save func(*gorm.DB)) func(*gorm.DB) {
	return func(db *gorm.DB) {
		model := db.Statement.Schema
		if db.Error != nil || model == nil {
			save(db)
			return
		}
		anyText, err := checkReferences(model)
		if err != nil {
			fail(db, err)
			return
		}
		if anyText {
			db.Statement.Schema = withDecimalReferences(model)
			defer func() { db.Statement.Schema = model }()
		}
		save(db)
	}
}

// withDecimalReferences returns as much of a model as GORM reads to save its
// associations. It is a copy, because other goroutines are using the original.
func withDecimalReferences(model *schema.Schema) *schema.Schema {
	return &schema.Schema{
		Name:                    model.Name,
		ModelType:               model.ModelType,
		Table:                   model.Table,
		DBNames:                 model.DBNames,
		Fields:                  model.Fields,
		FieldsByName:            model.FieldsByName,
		FieldsByBindName:        model.FieldsByBindName,
		FieldsByDBName:          model.FieldsByDBName,
		PrimaryFields:           model.PrimaryFields,
		PrimaryFieldDBNames:     model.PrimaryFieldDBNames,
		PrioritizedPrimaryField: model.PrioritizedPrimaryField,
		Relationships: schema.Relationships{
			Relations: model.Relationships.Relations,
			BelongsTo: decimalRelations(model.Relationships.BelongsTo),
			HasOne:    decimalRelations(model.Relationships.HasOne),
			HasMany:   decimalRelations(model.Relationships.HasMany),
			Many2Many: decimalRelations(model.Relationships.Many2Many),
		},
	}
}

func decimalRelations(relations []*schema.Relationship) []*schema.Relationship {
	copies := make([]*schema.Relationship, len(relations))
	for i, relation := range relations {
		copies[i] = new(*relation)
		copies[i].References = slices.Clone(relation.References)
		for j, ref := range relation.References {
			if refersToID(ref) && isText(ref.ForeignKey) {
				copies[i].References[j] = decimalReference(*ref)
			}
		}
	}
	return copies
}

// decimalReference returns a reference whose field is set to its key's decimal text.
func decimalReference(ref schema.Reference) *schema.Reference {
	field := ref.ForeignKey
	// Saving uses no more of the field than this, and GORM may be writing the rest.
	ref.ForeignKey = &schema.Field{Name: field.Name, DBName: field.DBName, Schema: field.Schema}
	ref.ForeignKey.Set = func(ctx context.Context, record reflect.Value, key any) error {
		if id, ok := integerOf(key); ok {
			key = id.String()
		}
		return field.Set(ctx, record, key)
	}
	return &ref
}
