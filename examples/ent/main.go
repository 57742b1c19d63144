// Command ent creates a user and her posts through ent and prints them as JSON.
// It runs on SQLite in memory, or on PostgreSQL when DATABASE_URL is set.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"log"
	"os"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/examples/ent/ent"
	"github.com/snowkey-go/snowkey/examples/ent/ent/user"
)

func main() {
	if err := run(context.Background(), os.Getenv("DATABASE_URL"), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dsn string, out io.Writer) error {
	client, err := open(dsn)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := client.Schema.Create(ctx); err != nil {
		return err
	}

	gen, err := core.New(1) // each process needs a node number of its own
	if err != nil {
		return err
	}
	client.Use(entmixin.Hook(gen))

	ada, err := client.User.Create().SetName("Ada").Save(ctx)
	if err != nil {
		return err
	}
	err = client.Post.CreateBulk(
		client.Post.Create().SetTitle("Hello").SetAuthor(ada),
		client.Post.Create().SetTitle("Hello again").SetAuthor(ada),
	).Exec(ctx)
	if err != nil {
		return err
	}

	stored, err := client.User.Query().Where(user.ID(ada.ID)).WithPosts().Only(ctx)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(stored)
}

func open(dsn string) (*ent.Client, error) {
	driver, name := "pgx", dialect.Postgres
	if dsn == "" {
		driver, name, dsn = "sqlite", dialect.SQLite, "file:example?mode=memory&cache=shared&_pragma=foreign_keys(1)"
	}
	db, err := sql.Open(driver, dsn)
	if err != nil {
		return nil, err
	}
	return ent.NewClient(ent.Driver(entsql.OpenDB(name, db))), nil
}
