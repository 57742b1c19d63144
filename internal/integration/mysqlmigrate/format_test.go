package mysqlmigrate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// restore loads a migration that an earlier release left in the phase started. Never edit such a file.
func restore(t *testing.T, format string) *database {
	db := newDatabase(t)
	server := "mysql"
	if db.isMariaDB {
		server = "mariadb"
	}
	dump := strings.ReplaceAll(file(t, format+"."+server+".sql"), "{database}", db.name)
	owner := connect(t, db.dsn)
	for statement := range strings.SplitSeq(dump, "\n-- next\n") {
		owner.exec(statement)
	}
	db.oldApp().exec(sqlText("INSERT INTO posts (id, user_id, title) VALUES ({key of 'old'}, {key of 'ada'}, 'old')"))
	db.newApp().exec("INSERT INTO posts (id, user_id, title) VALUES (9, 7, 'new')")
	return db
}

func TestFormat1(t *testing.T) {
	t.Parallel()
	const posts = "SELECT title, name FROM posts JOIN users u ON u.id = user_id ORDER BY title"
	const wantPosts = "first bob, new cy, old ada"
	const ids = "SELECT name, id FROM users ORDER BY id"
	const wantIDs = "cy 7, ada 132633958813790208, bob 143867982647390208"
	t.Run("forward", func(t *testing.T) {
		t.Parallel()
		db := restore(t, "format1")
		db.do(cutover, finalize, retire(migrate.RetireOptions{}))
		db.want(posts, wantPosts)
		db.want(ids, wantIDs)
	})
	t.Run("back", func(t *testing.T) {
		t.Parallel()
		db := restore(t, "format1")
		db.do(rollback)
		db.want(posts, wantPosts)
		db.do(runAll)
		db.want(ids, wantIDs)
	})
}

func TestANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, sqlText(justUsers))
	db.do(prepare)
	db.exec("UPDATE snowkey_migration SET value = '2' WHERE name = 'format'")
	for _, s := range []step{start, verify, purge} {
		if err := db.failure(migrate.Options{}, s, "upgrade Snowkey"); !errors.Is(err, migrate.ErrNewerFormat) {
			t.Error(err)
		}
	}
}
