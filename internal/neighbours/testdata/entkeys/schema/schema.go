// Package schema has an entity for each kind of key, and edges between them.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
)

// named has the unique field on which upserts conflict.
func named(more ...ent.Field) []ent.Field {
	return append(more, field.String("name").Unique(), field.Int("version").Default(0))
}

// User has a key that embeds sqltype.ID.
type User struct{ ent.Schema }

func (User) Mixin() []ent.Mixin {
	return []ent.Mixin{entmixin.Mixin{GoType: fixture.UserID{}}, entmixin.LegacyUUID{}}
}

func (User) Fields() []ent.Field { return named() }
func (User) Edges() []ent.Edge   { return []ent.Edge{edge.To("orders", Order.Type)} }

// Order has a key that embeds opaque.ID.
type Order struct{ ent.Schema }

func (Order) Mixin() []ent.Mixin {
	return []ent.Mixin{entmixin.Mixin{GoType: fixture.OrderID{}}, entmixin.LegacyUUID{}}
}

func (Order) Fields() []ent.Field {
	return named(
		entmixin.FieldOf("user_id", fixture.UserID{}).Optional(),
		entmixin.FieldOf("gift_id", opaque.ID{}).Optional().Nillable(),
	)
}

func (Order) Edges() []ent.Edge {
	return []ent.Edge{
		edge.From("user", User.Type).Ref("orders").Field("user_id").Unique(),
		edge.To("gift", Item.Type).Field("gift_id").Unique(),
		edge.To("items", Item.Type),
	}
}

// Item has an opaque.ID for its key.
type Item struct{ ent.Schema }

func (Item) Mixin() []ent.Mixin {
	return []ent.Mixin{entmixin.Mixin{GoType: opaque.ID{}}, entmixin.LegacyUUID{}}
}

func (Item) Fields() []ent.Field {
	return named(entmixin.FieldOf("first_order_id", fixture.OrderID{}).Optional().Nillable())
}

func (Item) Edges() []ent.Edge {
	return []ent.Edge{
		edge.From("orders", Order.Type).Ref("items"),
		edge.To("first_order", Order.Type).Field("first_order_id").Unique(),
		edge.To("parts", Item.Type).From("whole").Unique(),
	}
}
