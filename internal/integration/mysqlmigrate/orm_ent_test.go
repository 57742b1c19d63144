//go:build entclients

package mysqlmigrate_test

import (
	"fmt"
	"strings"
	"testing"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/integration/ent/after"
	"github.com/snowkey-go/snowkey/internal/integration/ent/before"
)

// No other test here may call ent's Schema.Create, which writes to package variables.
func TestEntFromUUIDsToIDs(t *testing.T) {
	t.Parallel()
	ctx, db := t.Context(), newDatabase(t)
	driver := func(dsn string) *entsql.Driver { return entsql.OpenDB(dialect.MySQL, openPool(t, dsn)) }
	check(t, before.NewClient(before.Driver(driver(db.dsn))).Schema.Create(ctx))
	old := before.NewClient(before.Driver(driver(db.oldDSN())))
	ada := old.User.Create().SetName("ada").SaveX(ctx)
	oldWrites := func() error { return old.Post.Create().SetTitle("old").SetAuthor(ada).AddFans(ada).Exec(ctx) }
	check(t, oldWrites())

	db.do(start)
	check(t, oldWrites())
	// One pool serves every phase.
	pool := driver(db.newDSN())
	app := after.NewClient(after.Driver(pool))
	app.Use(entmixin.Hook(openLease(t, pool.DB())))
	byLink := entmixin.ByKey(parseKey(t, strings.ToUpper(ada.ID.String())))
	for i, s := range []step{verify, cutover, finalize} {
		if n := old.User.QueryLikes(ada).CountX(ctx); n != i+2 {
			t.Errorf("phase %d: the old application sees %d likes", i, n)
		}
		db.do(s)
		found := app.User.Query().Where(byLink).WithPosts().WithLikes().OnlyX(ctx)
		if len(found.Edges.Posts) != i+2 || len(found.Edges.Likes) != i+2 || *found.LegacyUUID != ada.ID.String() {
			t.Fatalf("phase %d: %+v", i, found)
		}
		id := app.Post.Create().SetTitle("new").SetAuthor(found).AddFans(found).SaveX(ctx).ID
		added := app.Post.Query().Where(entmixin.ByKey(parseKey(t, id.String()))).OnlyX(ctx)
		if (added.LegacyUUID == nil) != (i == 2) {
			t.Errorf("phase %d: %+v", i, added)
		}
		app.User.CreateBulk(app.User.Create().SetName("ada"), app.User.Create().SetName(fmt.Sprint("user ", i))).
			OnConflict().UpdateNewValues().ExecX(ctx)
		id = app.User.Query().Where(byLink).OnlyIDX(ctx)
		if n := app.User.Query().CountX(ctx); id != found.ID || n != i+2 {
			t.Errorf("phase %d: after an upsert there are %d users, and %d has become %d", i, n, found.ID, id)
		}
		if i == 1 && !strings.Contains(fmt.Sprint(oldWrites()), "snowkey") {
			t.Error("the old application was not refused after the cutover")
		}
	}

	owner := after.NewClient(after.Driver(driver(db.dsn)))
	var changes strings.Builder
	check(t, owner.Schema.WriteTo(ctx, &changes))
	if !strings.Contains(changes.String(), "MODIFY COLUMN `legacy_uuid`") {
		t.Errorf("without KeepMigrated, the manual expects ent to change legacy_uuid, but it would run:\n%s", &changes)
	}
	changes.Reset()
	if check(t, owner.Schema.WriteTo(ctx, &changes, entmixin.KeepMigrated())); changes.Len() > 0 {
		t.Errorf("ent would run:\n%s", &changes)
	}
	schema := db.schema()
	check(t, owner.Schema.Create(ctx, entmixin.KeepMigrated()))
	sameLines(t, "the schema after Schema.Create", db.schema(), schema)
}
