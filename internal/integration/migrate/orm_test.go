package migrate_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/sqltype"
)

func parseKey(t *testing.T, text string) sqltype.Key {
	t.Helper()
	key, err := sqltype.ParseKey(text)
	check(t, err)
	return key
}

func (db *database) gorm(path string) *gorm.DB {
	db.t.Helper()
	g, err := gorm.Open(postgres.New(postgres.Config{Conn: db.open(path)}))
	check(db.t, err)
	return g
}

// oldGORM has GORM make and fill the tables, and returns the user's key.
func oldGORM(t *testing.T, g *gorm.DB) string {
	type Tag struct {
		ID       string
		Name     string  `gorm:"uniqueIndex;uniqueIndex:siblings"`
		ParentID *string `gorm:"uniqueIndex:siblings"`
	}
	type Post struct {
		ID     uuid.UUID `gorm:"type:uuid;default:gen_random_uuid()"`
		UserID uuid.UUID `gorm:"type:uuid;index;not null"`
		Title  string
		Tags   []Tag `gorm:"many2many:post_tags"`
	}
	type User struct {
		ID        uuid.UUID `gorm:"type:uuid"`
		Name      string    `gorm:"unique"`
		CreatedAt time.Time
		Posts     []Post `gorm:"constraint:OnDelete:CASCADE"`
	}
	check(t, g.AutoMigrate(&User{}, &Post{}, &Tag{}))
	user := User{
		ID:    uuid.New(),
		Name:  "ada",
		Posts: []Post{{Title: "first", Tags: []Tag{{ID: uuid.NewString(), Name: "go"}}}},
	}
	check(t, g.Create(&user).Error)
	return user.ID.String()
}

func TestGORMFromUUIDsToIDs(t *testing.T) {
	t.Parallel()
	type Tag struct {
		ID sqltype.ID
		gormplugin.Legacy
		Name     string      `gorm:"uniqueIndex;uniqueIndex:siblings"`
		ParentID *sqltype.ID `gorm:"uniqueIndex:siblings"`
	}
	type Post struct {
		ID sqltype.ID
		gormplugin.Legacy
		UserID sqltype.ID `gorm:"index;not null"`
		Title  string
		Tags   []Tag `gorm:"many2many:post_tags"`
	}
	type User struct {
		ID sqltype.ID
		gormplugin.Legacy
		Name      string `gorm:"unique"`
		CreatedAt time.Time
		Posts     []Post `gorm:"constraint:OnDelete:CASCADE"`
	}
	db := newDatabase(t)
	link := oldGORM(t, db.gorm("public"))
	db.doWith(migrate.Options{Refs: names("tags.parent_id")}, start)
	g := db.gorm(newPath)
	check(t, g.Use(gormplugin.New(db.lease())))

	// One pool, with its prepared statements, serves every phase.
	for i, s := range []step{verify, cutover, finalize} {
		db.do(s)
		var user User
		check(t, g.Scopes(gormplugin.ByKey(parseKey(t, strings.ToUpper(link)))).Preload("Posts.Tags").First(&user).Error)
		if len(user.Posts) != i+1 || string(user.LegacyUUID) != link || user.Posts[i].Tags[0].Name != "go" {
			t.Fatalf("phase %d: %+v", i, user)
		}
		user.Posts = append(user.Posts, Post{Title: "more", Tags: []Tag{{Name: "go"}}})
		check(t, g.Save(&user).Error)
		if text, err := json.Marshal(user); err != nil || strings.Contains(string(text), link) {
			t.Errorf("JSON: %s, %v", text, err)
		}
	}
	schema := db.schema()
	check(t, g.AutoMigrate(&User{}, &Post{}, &Tag{}))
	sameLines(t, "the schema after AutoMigrate", db.schema(), schema)
	db.want("SELECT count(*) FROM post_tags JOIN tags ON tags.id = tag_id JOIN posts ON posts.id = post_id", "4")
}
