// Package schema declares every kind of edge and key in few entities.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/entmixin"
)

type User struct{ ent.Schema }

func (User) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }

func (User) Fields() []ent.Field {
	return []ent.Field{
		field.String("name").Unique(),
		field.Int("age").Optional(),
		entmixin.Field("manager_id").Optional().Nillable(),
	}
}

func (User) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("spouse", User.Type).Unique(),
		edge.To("friends", User.Type),
		edge.To("reports", User.Type).From("manager").Field("manager_id").Unique(),
		edge.To("profile", Profile.Type).Unique(),
		edge.To("posts", Post.Type),
		edge.To("saved", Post.Type).Through("bookmarks", Bookmark.Type),
		edge.To("liked", Post.Type).Through("likes", Like.Type),
	}
}

type Post struct{ ent.Schema }

func (Post) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }

func (Post) Fields() []ent.Field {
	return []ent.Field{entmixin.Field("author_id"), entmixin.Field("editor_id").Optional()}
}

func (Post) Edges() []ent.Edge {
	return []ent.Edge{
		edge.From("author", User.Type).Ref("posts").Field("author_id").Unique().Required(),
		edge.To("editor", User.Type).Field("editor_id").Unique(),
		edge.To("tags", Tag.Type),
		edge.From("savers", User.Type).Ref("saved"),
		edge.From("fans", User.Type).Ref("liked"),
	}
}

// Profile keeps ent's int key.
type Profile struct{ ent.Schema }

func (Profile) Edges() []ent.Edge {
	return []ent.Edge{edge.From("user", User.Type).Ref("profile").Unique()}
}

// Tag keeps a UUID key.
type Tag struct{ ent.Schema }

func (Tag) Fields() []ent.Field {
	return []ent.Field{field.UUID("id", uuid.UUID{}).Default(uuid.New)}
}

func (Tag) Edges() []ent.Edge { return []ent.Edge{edge.From("posts", Post.Type).Ref("tags")} }

// Bookmark is an edge schema with a composite key.
type Bookmark struct{ link }

func (Bookmark) Annotations() []schema.Annotation {
	return []schema.Annotation{field.ID("user_id", "post_id")}
}

// Like is an edge schema with a key of its own, in a column not named id.
type Like struct{ link }

func (Like) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{StorageKey: "like_id"}} }

type link struct{ ent.Schema }

func (link) Fields() []ent.Field {
	return []ent.Field{entmixin.Field("user_id"), entmixin.Field("post_id")}
}

func (link) Edges() []ent.Edge {
	return []ent.Edge{
		edge.To("user", User.Type).Field("user_id").Unique().Required(),
		edge.To("post", Post.Type).Field("post_id").Unique().Required(),
	}
}
