package gormplugin

import (
	"fmt"
	"reflect"

	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// The tag has a key of its own, because GORM copies gorm:"..." settings into
// the join tables that it generates.
const (
	tagKey      = "snowkey"
	tagGenerate = "generate"
	tagSkip     = "-"
)

var (
	idType     = reflect.TypeFor[sqltype.ID]()
	nullIDType = reflect.TypeFor[sqltype.NullID]()
)

// plan says what the plugin does with the fields of one model.
type plan struct {
	generated []*schema.Field // filled when zero
	required  []*schema.Field // parts of the primary key that must not be zero
	keyed     bool            // a generated field is in the primary key
	readBack  bool            // and has a default, so GORM reads it back after an INSERT
	plain     []int           // see plainIndex
	relations int             // how many relations the model had when planned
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
		isID := tag == tagGenerate || field.IndirectFieldType == idType || field.IndirectFieldType == nullIDType
		if !isID || !field.Creatable {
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
	case !holdsID(field.FieldType):
		return fmt.Errorf(`field %s is tagged snowkey:"generate", but its type %s is not a 64-bit integer; use sqltype.ID`,
			field.Name, field.FieldType)
	case !field.Creatable:
		return fmt.Errorf(`field %s is tagged snowkey:"generate", but its gorm tag forbids creating it; remove one of the two`, field.Name)
	}
	return nil
}

func holdsID(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	zero := reflect.Zero(t)
	return t == nullIDType || (zero.CanInt() || zero.CanUint()) && t.Bits() == 64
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
