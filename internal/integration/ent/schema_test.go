//go:build entclients

package ent_test

import (
	"strings"
	"testing"

	"entgo.io/ent/dialect"

	"github.com/snowkey-go/snowkey/entmixin"
)

func TestSchemaCreate(t *testing.T) {
	// Each query gives a column's type, then whatever would fill the column.
	describe := map[string]string{
		dialect.Postgres: `SELECT concat(data_type, column_default, identity_generation) FROM information_schema.columns
			WHERE table_name = $1 AND column_name = $2`,
		dialect.MySQL: `SELECT concat(data_type, coalesce(nullif(column_default, 'NULL'), ''), extra)
			FROM information_schema.columns
			WHERE table_schema = database() AND table_name = ? AND column_name = ?`,
		dialect.SQLite: `SELECT type || coalesce(dflt_value, '') FROM pragma_table_info(?) WHERE name = ?`,
	}
	columns := []string{
		"users.id", "users.manager_id", "users.user_spouse", "user_friends.friend_id",
		"posts.author_id", "profiles.user_profile", "post_tags.post_id", "bookmarks.user_id", "likes.like_id",
	}
	onEach(t, func(t *testing.T, f fixture) {
		for _, name := range columns {
			table, column, _ := strings.Cut(name, ".")
			var got string
			if err := f.driver.DB().QueryRowContext(f.ctx, describe[f.driver.Dialect()], table, column).Scan(&got); err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			equal(t, name, got, "bigint")
		}
		equal(t, "second plan", strings.Join(planned(t, f.Schema.Create), "\n"), "")
		equal(t, "plan with KeepMigrated", strings.Join(planned(t, f.Schema.Create, entmixin.KeepMigrated()), "\n"), "")
	})
}
