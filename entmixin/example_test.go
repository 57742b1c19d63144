package entmixin_test

import (
	"fmt"

	"entgo.io/ent"
	"entgo.io/ent/dialect"
	"entgo.io/ent/dialect/sql"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/sqltype"
)

type Post struct{ ent.Schema }

func (Post) Mixin() []ent.Mixin { return []ent.Mixin{entmixin.Mixin{}} }

func (Post) Fields() []ent.Field {
	return []ent.Field{entmixin.Field("author_id").Optional().Nillable()}
}

// A schema takes its key from the mixin and its edge fields from Field. The
// generated client then needs client.Use(entmixin.Hook(gen)).
func Example() {
	var post Post
	for _, f := range append(post.Mixin()[0].Fields(), post.Fields()...) {
		d := f.Descriptor()
		fmt.Println(d.Name, d.Info, d.SchemaType[dialect.Postgres])
	}
	// Output:
	// id sqltype.ID bigint
	// author_id sqltype.ID bigint
}

// With a generated client, this is client.User.Query().Where(entmixin.ByKey(key)).
func ExampleByKey() {
	for _, text := range []string{"394728105893888001", "0190a6f2-7c1e-7abc-8def-0123456789ab"} {
		key, err := sqltype.ParseKey(text)
		if err != nil {
			panic(err)
		}
		selector := sql.Dialect(dialect.Postgres).Select().From(sql.Table("users"))
		entmixin.ByKey(key)(selector)
		query, _ := selector.Query()
		fmt.Println(query)
	}
	// Output:
	// SELECT * FROM "users" WHERE "users"."id" = $1
	// SELECT * FROM "users" WHERE "users"."legacy_uuid" IN ($1, $2)
}
