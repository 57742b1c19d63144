// Package schema declares users and posts with Snowflake keys and their old UUIDs.
package schema

import (
	"time"

	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"

	"github.com/snowkey-go/snowkey/entmixin"
)

type User struct{ ent.Schema }

func (User) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}, entmixin.LegacyUUID{}} }

func (User) Fields() []ent.Field {
	return []ent.Field{field.String("name").Unique(), field.Time("created_at").Default(time.Now)}
}

func (User) Edges() []ent.Edge {
	return []ent.Edge{edge.To("posts", Post.Type), edge.To("likes", Post.Type)}
}

type Post struct{ ent.Schema }

func (Post) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}, entmixin.LegacyUUID{}} }

func (Post) Fields() []ent.Field {
	return []ent.Field{field.String("title"), entmixin.Field("author_id")}
}

func (Post) Edges() []ent.Edge {
	return []ent.Edge{
		edge.From("author", User.Type).Ref("posts").Field("author_id").Unique().Required(),
		edge.From("fans", User.Type).Ref("likes"),
	}
}
