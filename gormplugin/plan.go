package gormplugin

import (
	"fmt"
	"reflect"
	"strings"

	"gorm.io/gorm/schema"
)

// The tag has a key of its own, because GORM copies gorm:"..." settings into
// the join tables that it generates.
const (
	tagKey      = "snowkey"
	tagGenerate = "generate"
	tagSkip     = "-"
)

// plan says what the plugin does with the fields of one model.
type plan struct {
	generated []*schema.Field // filled when zero
	required  []*schema.Field // parts of the primary key that must not be zero
	unfilled  *schema.Field   // see isOwnKeyType
	texts     []*schema.Field // see isNamedLikeID
	keyed     bool            // a generated field is in the primary key
	readBack  bool            // and has a default, so GORM reads it back after an INSERT
	plain     []int           // see plainIndex
	relations int             // how many relations the model had when planned
}

func (p *plan) idle() bool {
	return len(p.generated)+len(p.required)+len(p.texts) == 0 && p.unfilled == nil
}

func (p *plugin) planFor(model *schema.Schema) (*plan, error) {
	model.Relationships.Mux.RLock()
	defer model.Relationships.Mux.RUnlock()
	// A model gains a relation when GORM first meets another that owns it.
	if cached, ok := p.plans.Load(model); ok {
		if known, ok := cached.(*plan); ok && known.relations == len(model.Relationships.Relations) {
			return known, nil
		}
	}
	made, err := newPlan(model)
	if err == nil {
		p.plans.Store(model, made)
	}
	return made, err
}

func newPlan(model *schema.Schema) (*plan, error) {
	p := &plan{relations: len(model.Relationships.Relations)}
	for _, name := range model.DBNames {
		field := model.FieldsByDBName[name]
		tag := field.Tag.Get(tagKey)
		if err := checkTag(field, tag); err != nil {
			return nil, err
		}
		if !field.Creatable {
			continue
		}
		if !isIDField(field) {
			if tag != tagSkip && isOwnKeyType(model, field) {
				p.unfilled = field
			}
			if isNamedLikeID(field) {
				p.texts = append(p.texts, field)
			}
			continue
		}
		generated := isGenerated(model, field, tag)
		if generated {
			p.generated = append(p.generated, field)
			p.keyed = p.keyed || field.PrimaryKey
			p.readBack = p.readBack || field.PrimaryKey && field.HasDefaultValue
		}
		mayBeZero := field.HasDefaultValue || tag == tagSkip && len(model.PrimaryFields) > 1
		if field.PrimaryKey && (generated || !mayBeZero) {
			p.required = append(p.required, field)
		}
	}
	p.plain = p.plainIndex()
	return p, nil
}

func checkTag(field *schema.Field, tag string) error {
	switch {
	case tag == "" || tag == tagSkip:
		return nil
	case tag != tagGenerate:
		return fmt.Errorf(`field %s has the tag snowkey:%q; want "generate" or "-"`, field.Name, tag)
	case !canHoldID(field.FieldType):
		return fmt.Errorf(`field %s is tagged snowkey:"generate", but its type %s is not a 64-bit integer; use sqltype.ID`,
			field.Name, field.FieldType)
	case !field.Creatable:
		return fmt.Errorf(`field %s is tagged snowkey:"generate", but its gorm tag forbids creating it; `+
			`remove one of the two`, field.Name)
	}
	return nil
}

// isIDField reports whether a column holds an ID, by its field's type or tag.
func isIDField(field *schema.Field) bool {
	return field.Serializer == nil && isIDType(field.IndirectFieldType) || field.Tag.Get(tagKey) == tagGenerate
}

// isOwnKeyType reports whether a field is the model's key, and of a type that its
// author may have meant as an ID: "type UserID sqltype.ID", or a struct with an ID
// in a named field. Nothing else fills such a key, and GORM would store it as 0.
func isOwnKeyType(model *schema.Schema, field *schema.Field) bool {
	t := field.IndirectFieldType
	likeID := t.Kind() == reflect.Int64 || t.Kind() == reflect.Struct || t.ConvertibleTo(opaqueIDType)
	isKey := field == model.PrioritizedPrimaryField
	return isKey && likeID && t.PkgPath() != "" && !field.HasDefaultValue
}

// isNamedLikeID reports whether a string field may be a reference. A model is not
// told of the polymorphic relations that own it, so only the name can say.
func isNamedLikeID(field *schema.Field) bool {
	return field.IndirectFieldType.Kind() == reflect.String && strings.HasSuffix(field.DBName, "_id")
}

func isGenerated(model *schema.Schema, field *schema.Field, tag string) bool {
	belongs, shared := foreignKeyRoles(model, field)
	switch {
	case belongs: // whatever the tag says: a join table may have inherited it
		return false
	case tag != "":
		return tag == tagGenerate
	}
	key := model.LookUpField("id")
	if key == nil || !key.PrimaryKey {
		key = model.LookUpField("ID")
	}
	return field == key && field.PrimaryKey && !shared
}

// foreignKeyRoles reports whether field is the foreign key of a belongs-to
// relation, and whether it repeats the primary key of a model that has this one.
func foreignKeyRoles(model *schema.Schema, field *schema.Field) (belongs, shared bool) {
	for _, relation := range model.Relationships.Relations {
		for _, ref := range relation.References {
			if ref.ForeignKey != field {
				continue
			}
			if !ref.OwnPrimaryKey {
				belongs = true
			} else if ref.PrimaryKey.PrimaryKey {
				// A belongs-to written backwards (foreignKey:ID;references:AuthorID)
				// also parses as has-one, but refers to no primary key.
				shared = true
			}
		}
	}
	return belongs, shared
}
