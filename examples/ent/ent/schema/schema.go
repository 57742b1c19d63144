// Package schema declares users and their posts.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"

	"github.com/snowkey-go/snowkey/entmixin"
)

// User writes posts.
type User struct{ ent.Schema }

// Mixin gives users Snowflake keys.
func (User) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }

// Fields of a user.
func (User) Fields() []ent.Field { return []ent.Field{field.String("name")} }

// Edges of a user.
func (User) Edges() []ent.Edge { return []ent.Edge{edge.To("posts", Post.Type)} }

// Post has one author.
type Post struct{ ent.Schema }

// Mixin gives posts Snowflake keys.
func (Post) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }

// Fields of a post.
func (Post) Fields() []ent.Field {
	return []ent.Field{field.String("title"), entmixin.Field("author_id")}
}

// Edges of a post.
func (Post) Edges() []ent.Edge {
	return []ent.Edge{edge.From("author", User.Type).Ref("posts").Field("author_id").Unique().Required()}
}
