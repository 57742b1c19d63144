//go:build entclients

package ent_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"
	"entgo.io/ent/schema/field"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/integration/ent/after"
	"github.com/snowkey-go/snowkey/internal/integration/ent/after/user"
	"github.com/snowkey-go/snowkey/internal/integration/ent/before"
	"github.com/snowkey-go/snowkey/sqltype"
)

const oldUUID = "0190a6f2-7c1e-7abc-8def-0123456789ab"

func exec(t *testing.T, driver *entsql.Driver, statement string) {
	t.Helper()
	if _, err := driver.DB().ExecContext(t.Context(), statement); err != nil {
		t.Fatal(err)
	}
}

func afterClient(driver *entsql.Driver) *after.Client {
	client := after.NewClient(after.Driver(driver))
	client.Use(entmixin.Hook(must(core.New(1))))
	return client
}

// finalized gives the empty tables of package before the shape that the
// migration leaves, with legacy_uuid of the given type.
func finalized(t *testing.T, d database, legacyType string) *entsql.Driver {
	t.Helper()
	driver := d.open(t)
	planned(t, before.NewClient(before.Driver(driver)).Schema.Create)
	exec(t, driver, strings.ReplaceAll(`
		CREATE SCHEMA snowkey;
		CREATE FUNCTION snowkey.next_id() RETURNS bigint LANGUAGE sql AS 'SELECT 42';
		ALTER TABLE posts DROP CONSTRAINT posts_users_posts;
		ALTER TABLE user_likes DROP CONSTRAINT user_likes_user_id, DROP CONSTRAINT user_likes_post_id,
			ALTER user_id TYPE bigint USING 0, ALTER post_id TYPE bigint USING 0;
		ALTER TABLE users ALTER id DROP DEFAULT, ALTER id TYPE bigint USING 0,
			ALTER id SET DEFAULT snowkey.next_id(), ADD legacy_uuid OLD_TYPE UNIQUE;
		ALTER TABLE posts ALTER id TYPE bigint USING 0, ALTER author_id TYPE bigint USING 0, ADD legacy_uuid OLD_TYPE UNIQUE,
			ADD CONSTRAINT posts_users_posts FOREIGN KEY (author_id) REFERENCES users;
		ALTER TABLE user_likes
			ADD CONSTRAINT user_likes_user_id FOREIGN KEY (user_id) REFERENCES users ON DELETE CASCADE,
			ADD CONSTRAINT user_likes_post_id FOREIGN KEY (post_id) REFERENCES posts ON DELETE CASCADE`, "OLD_TYPE", legacyType))
	return driver
}

func keptPlan(t *testing.T, driver *entsql.Driver) string {
	t.Helper()
	return strings.Join(planned(t, afterClient(driver).Schema.Create,
		entmixin.KeepMigrated(), schema.WithDropColumn(true), schema.WithDropIndex(true)), "\n")
}

func TestKeepMigrated(t *testing.T) {
	for _, legacyType := range []string{"uuid", "text", "varchar", "varchar(36)", "char(36)"} {
		t.Run(legacyType, func(t *testing.T) { equal(t, "plan", keptPlan(t, finalized(t, postgres, legacyType)), "") })
	}
	t.Run("index with another name", func(t *testing.T) {
		driver := finalized(t, libpq, "uuid")
		exec(t, driver, "ALTER INDEX users_legacy_uuid_key RENAME TO use_legacy_uuid_key")
		equal(t, "plan", keptPlan(t, driver), "")
	})
	t.Run("snowkey on the search path", func(t *testing.T) {
		d := postgres
		d.dsn = func(tb testing.TB) string { return postgres.dsn(tb) + "&search_path=public,snowkey" }
		equal(t, "plan", keptPlan(t, finalized(t, d, "uuid")), "")
	})
	t.Run("other changes are applied", func(t *testing.T) {
		driver := finalized(t, postgres, "uuid")
		exec(t, driver, "ALTER TABLE users DROP created_at; ALTER TABLE posts ALTER id SET DEFAULT abs(-7)")
		equal(t, "plan", keptPlan(t, driver), `ALTER TABLE "posts" ALTER COLUMN "id" DROP DEFAULT`+"\n"+
			`ALTER TABLE "users" ADD COLUMN "created_at" timestamptz NOT NULL`)
	})
	t.Run("without it only the default is dropped", func(t *testing.T) {
		plan := planned(t, afterClient(finalized(t, postgres, "uuid")).Schema.Create)
		equal(t, "plan", strings.Join(plan, "\n"), `ALTER TABLE "users" ALTER COLUMN "id" DROP DEFAULT`)
	})
}

// Versioned migrations read the declared type, and run no diff hook.
func TestLegacyUUIDDeclaresTheOldType(t *testing.T) {
	for _, legacyType := range []string{"text", "varchar", "varchar(36)", "char(36)"} {
		driver := postgres.open(t)
		exec(t, driver, "CREATE TABLE things (legacy_uuid "+legacyType+" UNIQUE)")
		d := entmixin.LegacyUUID{PostgresType: legacyType}.Fields()[0].Descriptor()
		table := schema.NewTable("things").AddColumn(&schema.Column{
			Name: d.Name, Type: field.TypeString, SchemaType: d.SchemaType, Nullable: d.Optional, Unique: d.Unique,
		})
		plan := planned(t, func(ctx context.Context, opts ...schema.MigrateOption) error {
			return must(schema.NewMigrate(driver, opts...)).Create(ctx, table)
		})
		equal(t, "plan for "+legacyType, strings.Join(plan, "\n"), "")
	}
}

func TestByKey(t *testing.T) {
	for _, d := range databases {
		t.Run(d.driver, func(t *testing.T) {
			ctx, client := t.Context(), afterClient(d.open(t))
			planned(t, client.Schema.Create, entmixin.KeepMigrated())
			old := client.User.Create().SetName("old").SetLegacyUUID(oldUUID).SaveX(ctx)
			recent := client.User.Create().SetName("new").SaveX(ctx)
			post := client.Post.Create().SetTitle("p").SetAuthor(old).AddFans(old, recent).SaveX(ctx)

			for text, want := range map[string][]sqltype.ID{
				oldUUID:                                {old.ID},
				strings.ToUpper(oldUUID):               {old.ID},
				old.ID.String():                        {old.ID},
				recent.ID.String():                     {recent.ID},
				"0":                                    nil,
				"00000000-0000-0000-0000-000000000000": nil,
			} {
				byKey := entmixin.ByKey(must(sqltype.ParseKey(text)))
				sameIDs(t, text, client.User.Query().Where(byKey).IDsX(ctx), want...)
				sameIDs(t, text+" in a join", post.QueryFans().Where(byKey).IDsX(ctx), want...)
			}
			sameIDs(t, "zero Key", client.User.Query().Where(entmixin.ByKey(sqltype.Key{})).IDsX(ctx))
			equal(t, "deleted by the zero Key", client.User.Delete().Where(entmixin.ByKey(sqltype.Key{})).ExecX(ctx), 0)

			equal(t, "new row's UUID", client.User.GetX(ctx, recent.ID).LegacyUUID, nil)
			got := client.User.Query().Where(user.ID(old.ID)).OnlyX(ctx)
			equal(t, "old row's UUID", *got.LegacyUUID, oldUUID)
			if data := string(must(json.Marshal(got))); strings.Contains(data, oldUUID) {
				t.Errorf("the UUID is in %s", data)
			}
			equal(t, "second plan", strings.Join(planned(t, client.Schema.Create, entmixin.KeepMigrated()), "\n"), "")
		})
	}
}

// No test in this package sets a key.
func TestByOpaqueKeyWithNoKeySet(t *testing.T) {
	ctx, client := t.Context(), afterClient(sqlite.open(t))
	planned(t, client.Schema.Create)
	client.User.Create().SetName("ada").ExecX(ctx)
	byKey := entmixin.ByOpaqueKey(must(sqltype.ParseKey("11111111-2222-4333-8444-555555555555")))

	_, err := client.User.Query().Where(byKey).All(ctx)
	errorSays(t, err, "opaque.SetKeys")
	// ent drops a predicate's error from these two.
	equal(t, "updated rows", client.User.Update().Where(byKey).SetName("bob").SaveX(ctx), 0)
	equal(t, "deleted rows", client.User.Delete().Where(byKey).ExecX(ctx), 0)
}

func TestByKeyFindsTextInAnyCase(t *testing.T) {
	const mixed = "0190A6F2-7c1e-7abc-8def-0123456789AB"
	ctx, client := t.Context(), afterClient(finalized(t, postgres, "text"))
	for _, stored := range []string{oldUUID, strings.ToUpper(oldUUID), mixed} {
		u := client.User.Create().SetName("old").SetLegacyUUID(stored).SaveX(ctx)
		asked := []string{mixed}
		if stored != mixed {
			asked = append(asked, oldUUID, strings.ToUpper(oldUUID))
		}
		for _, text := range asked {
			key := must(sqltype.ParseKey(text))
			sameIDs(t, text+" for "+stored, client.User.Query().Where(entmixin.ByKey(key)).IDsX(ctx), u.ID)
		}
		client.User.DeleteOne(u).ExecX(ctx)
	}
}
