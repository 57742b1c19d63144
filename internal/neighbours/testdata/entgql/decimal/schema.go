// Package decimal has an entity whose key is a sqltype.ID.
package decimal

import (
	"entgo.io/contrib/entgql"
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/mixin"

	"github.com/snowkey-go/snowkey/entmixin"
)

type User struct{ ent.Schema }

func (User) Mixin() []ent.Mixin {
	return []ent.Mixin{entmixin.Mixin{}, mixin.AnnotateFields(entmixin.LegacyUUID{}, entgql.Skip())}
}

func (User) Fields() []ent.Field { return []ent.Field{entmixin.Field("boss_id").Optional().Nillable()} }
func (User) Edges() []ent.Edge {
	return []ent.Edge{edge.To("boss", User.Type).Field("boss_id").Unique()}
}

func (User) Annotations() []schema.Annotation {
	return []schema.Annotation{entgql.RelayConnection(), entgql.QueryField()}
}
