// This program uses Snowflake keys with plain database/sql, on SQLite in
// memory or on the PostgreSQL database in $DATABASE_URL.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"io"
	"log"
	"os"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/sqltype"
)

type comment struct {
	ID      sqltype.ID     `json:"id"`
	ReplyTo sqltype.NullID `json:"reply_to"`
	Body    string         `json:"body"`
}

func main() {
	if err := run(context.Background(), os.Getenv("DATABASE_URL"), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dsn string, out io.Writer) error {
	driver := "pgx"
	if dsn == "" {
		driver, dsn = "sqlite", ":memory:"
	}
	db, err := sql.Open(driver, dsn)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1) // the temporary table lives in one connection

	// Processes that run at the same time need a node each: see lease.Open.
	gen, err := core.New(1)
	if err != nil {
		return err
	}
	if err := insert(ctx, db, gen); err != nil {
		return err
	}
	return list(ctx, db, out)
}

func insert(ctx context.Context, db *sql.DB, gen *core.Generator) error {
	_, err := db.ExecContext(ctx, `CREATE TEMPORARY TABLE comments (
		id bigint NOT NULL PRIMARY KEY, reply_to bigint REFERENCES comments, body text NOT NULL)`)
	if err != nil {
		return err
	}
	// Both keys are known before the INSERT, so one statement can link the rows.
	ids := make([]sqltype.ID, 2)
	if err := gen.Fill(ctx, ids); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "INSERT INTO comments VALUES ($1, NULL, 'Is it sorted?'), ($2, $1, 'By time.')",
		ids[0], ids[1])
	return err
}

func list(ctx context.Context, db *sql.DB, out io.Writer) error {
	rows, err := db.QueryContext(ctx, "SELECT id, reply_to, body FROM comments ORDER BY id")
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var c comment
		if err := rows.Scan(&c.ID, &c.ReplyTo, &c.Body); err != nil {
			return err
		}
		if err := json.NewEncoder(out).Encode(c); err != nil {
			return err
		}
	}
	return rows.Err()
}
