// Package sealed has an entity whose key is an opaque.ID.
package sealed

import (
	"entgo.io/contrib/entgql"
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/opaque"
)

type User struct{ ent.Schema }

// Mixin leaves LegacyUUID without an annotation, to show what that publishes.
func (User) Mixin() []ent.Mixin {
	return []ent.Mixin{entmixin.Mixin{GoType: opaque.ID{}}, entmixin.LegacyUUID{}}
}

func (User) Fields() []ent.Field {
	return []ent.Field{entmixin.FieldOf("boss_id", opaque.ID{}).Optional().Nillable()}
}

func (User) Edges() []ent.Edge {
	return []ent.Edge{edge.To("boss", User.Type).Field("boss_id").Unique()}
}

func (User) Annotations() []schema.Annotation {
	return []schema.Annotation{entgql.RelayConnection(), entgql.QueryField()}
}
