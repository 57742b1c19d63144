// Package schema declares users and posts with UUID keys.
package schema

import (
	"time"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/entsql"
	"entgo.io/ent/schema/edge"
	"entgo.io/ent/schema/field"
	"github.com/google/uuid"
)

// User has a key that the database can fill too.
type User struct{ ent.Schema }

func (User) Fields() []ent.Field {
	return []ent.Field{
		field.UUID("id", uuid.UUID{}).Default(uuid.New).Annotations(entsql.DefaultExprs(map[string]string{
			dialect.Postgres: "gen_random_uuid()", dialect.MySQL: "uuid()",
		})),
		field.String("name").Unique(),
		field.Time("created_at").Default(time.Now),
	}
}

func (User) Edges() []ent.Edge {
	return []ent.Edge{edge.To("posts", Post.Type), edge.To("likes", Post.Type)}
}

// Post has a key that only the application fills.
type Post struct{ ent.Schema }

func (Post) Fields() []ent.Field {
	return []ent.Field{
		field.UUID("id", uuid.UUID{}).Default(uuid.New),
		field.String("title"),
		field.UUID("author_id", uuid.UUID{}),
	}
}

func (Post) Edges() []ent.Edge {
	return []ent.Edge{
		edge.From("author", User.Type).Ref("posts").Field("author_id").Unique().Required(),
		edge.From("fans", User.Type).Ref("likes"),
	}
}
