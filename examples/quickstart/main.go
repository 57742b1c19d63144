// Quickstart creates GORM models with Snowflake keys and prints them as JSON.
// It uses SQLite in memory, or the PostgreSQL database in $DATABASE_URL.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/libtnb/sqlite"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

// User has many posts. Its ID field is all that the plugin needs.
type User struct {
	ID    sqltype.ID `json:"id"`
	Name  string     `json:"name"`
	Posts []Post     `json:"posts"`
}

// Post belongs to a user, and shares tags with other posts.
type Post struct {
	ID     sqltype.ID `json:"id"`
	UserID sqltype.ID `json:"user_id"`
	Title  string     `json:"title"`
	Tags   []Tag      `json:"tags" gorm:"many2many:post_tags"`
}

// Tag is stored once for each name.
type Tag struct {
	ID   sqltype.ID `json:"id"`
	Name string     `json:"name" gorm:"unique"`
}

func main() {
	if err := run(context.Background(), os.Getenv("DATABASE_URL"), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dsn string, out io.Writer) error {
	db, closeDB, err := open(dsn)
	if err != nil {
		return err
	}
	defer func() { _ = closeDB() }()

	// Processes that run at the same time need a node each: see lease.Open.
	gen, err := core.New(1)
	if err != nil {
		return err
	}
	if err := db.Use(gormplugin.New(gen)); err != nil {
		return err
	}

	db = db.WithContext(ctx)
	if err := db.AutoMigrate(&User{}, &Post{}, &Tag{}); err != nil {
		return err
	}
	created := User{Name: "Ada", Posts: []Post{
		{Title: "Keys that sort by time", Tags: []Tag{{Name: "go"}, {Name: "sql"}}},
		{Title: "Keys in eight bytes", Tags: []Tag{{Name: "go"}}},
	}}
	if err := db.Create(&created).Error; err != nil {
		return err
	}

	var user User
	if err := db.Preload("Posts.Tags").First(&user, created.ID).Error; err != nil {
		return err
	}
	text, err := json.MarshalIndent(user, "", "  ")
	if err != nil {
		return err
	}
	parts := core.Layout{}.Decode(user.ID) // the zero Layout is the default one
	_, err = fmt.Fprintf(out, "%s\n\nID %s: time %s, node %d, sequence %d\n",
		text, user.ID, parts.Time.Format(time.RFC3339Nano), parts.Node, parts.Sequence)
	return err
}

func open(dsn string) (db *gorm.DB, closeDB func() error, err error) {
	dialector := sqlite.Open(":memory:")
	if dsn != "" {
		dialector = postgres.Open(dsn)
	}
	// The prefix keeps the example away from tables that the database has already.
	db, err = gorm.Open(dialector, &gorm.Config{NamingStrategy: schema.NamingStrategy{TablePrefix: "quickstart_"}})
	if err != nil {
		return nil, nil, err
	}
	pool, err := db.DB()
	if err != nil {
		return nil, nil, err
	}
	pool.SetMaxOpenConns(1) // each connection to :memory: is a database of its own
	return db, pool.Close, nil
}
