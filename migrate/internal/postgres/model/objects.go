package model

import "github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"

// ObjectKind is a kind of schema object, as a person would call it.
type ObjectKind string

// The kinds of object that a migration keeps track of.
const (
	TableObject      ObjectKind = "table"
	ColumnObject     ObjectKind = "column"
	IndexObject      ObjectKind = "index"
	CheckObject      ObjectKind = "check"
	TriggerObject    ObjectKind = "trigger"
	ForeignKeyObject ObjectKind = "foreign key"
	ViewObject       ObjectKind = "view"
	PolicyObject     ObjectKind = "policy"
	StatisticsObject ObjectKind = "statistics"
	// BeforeTriggersObject stands for all that can rewrite a table's rows on their way in.
	BeforeTriggersObject ObjectKind = "the list of BEFORE triggers and rules"
	// OtherObject has PostgreSQL's own description for a Name, and no On.
	OtherObject ObjectKind = "other"
)

// ObjectID identifies an object. On is the table or view, and Name something inside it, if need be.
type ObjectID struct {
	Kind ObjectKind
	On   Name
	Name string
}

// String describes the object for a person.
func (id ObjectID) String() string {
	switch kind := string(id.Kind); id.Kind {
	case OtherObject:
		return id.Name
	case TableObject, ViewObject:
		return kind + " " + id.On.String()
	case ColumnObject:
		return kind + " " + id.On.Dot(id.Name)
	case BeforeTriggersObject:
		return kind + " on " + id.On.String()
	default:
		return kind + " " + sqltext.Display(id.Name) + " on " + id.On.String()
	}
}

// IDAs returns the object's ID, given its kind.
func (o *Object) IDAs(kind ObjectKind) ObjectID {
	if kind == ViewObject {
		return ObjectID{Kind: kind, On: o.On}
	}
	return ObjectID{Kind: kind, On: o.On, Name: o.Name}
}

// Fingerprint holds a hash of each object's definition, so that a later command can notice changes.
type Fingerprint map[ObjectID]string
