//go:build entclients

package migrate_test

import (
	"testing"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/integration/ent/after"
	"github.com/snowkey-go/snowkey/internal/integration/ent/before"
)

// It is not parallel, because ent's Schema.Create writes to package variables.
func TestEntFromUUIDsToIDs(t *testing.T) {
	ctx, db := t.Context(), newDatabase(t)
	old := before.NewClient(before.Driver(entsql.OpenDB(dialect.Postgres, db.open(oldPath))))
	check(t, old.Schema.Create(ctx))
	ada := old.User.Create().SetName("ada").SaveX(ctx)
	old.Post.Create().SetTitle("first").SetAuthor(ada).AddFans(ada).SaveX(ctx)

	db.do(start)
	app := after.NewClient(after.Driver(entsql.OpenDB(dialect.Postgres, db.open(newPath))))
	app.Use(entmixin.Hook(db.lease()))
	for i, s := range []step{verify, cutover, finalize} {
		if n := old.User.QueryLikes(ada).CountX(ctx); n != i+1 {
			t.Errorf("phase %d: the old application sees %d likes", i, n)
		}
		db.do(s)
		user := app.User.Query().Where(entmixin.ByKey(parseKey(t, ada.ID.String()))).WithPosts().WithLikes().OnlyX(ctx)
		if len(user.Edges.Posts) != i+1 || len(user.Edges.Likes) != i+1 {
			t.Fatalf("phase %d: %+v", i, user)
		}
		app.Post.Create().SetTitle("more").SetAuthor(user).AddFans(user).SaveX(ctx)
	}
	schema := db.schema()
	check(t, app.Schema.Create(ctx, entmixin.KeepMigrated()))
	sameLines(t, "the schema after Schema.Create", db.schema(), schema)
}
