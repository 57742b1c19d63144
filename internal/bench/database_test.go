package bench

import (
	"database/sql"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

// connect returns a pool of one connection.
func connect(p *part, driver, dsn string) *sql.DB {
	db, err := sql.Open(driver, dsn)
	p.check(err)
	db.SetMaxOpenConns(1)
	p.Cleanup(func() { p.check(db.Close()) })
	return db
}

// startPostgres starts a server of the part's own, and records its version.
func startPostgres(p *part, settings ...string) *sql.DB {
	db := connect(p, "pgx", testdb.StartPostgres(p, settings...).DSN())
	version := query[string](p, db, "SELECT split_part(current_setting('server_version'), ' ', 1)")
	p.result.Versions = append(p.result.Versions, "PostgreSQL "+version)
	return db
}

func execute(p *part, db *sql.DB, statements ...string) {
	for _, statement := range statements {
		_, err := db.ExecContext(p.Context(), statement)
		p.check(err)
	}
}

func query[T any](p *part, db *sql.DB, statement string) (value T) {
	p.check(db.QueryRowContext(p.Context(), statement).Scan(&value))
	return value
}

func wantRows(p *part, db *sql.DB, table string, want int) {
	if got := query[int](p, db, "SELECT count(*) FROM "+table); got != want {
		p.Fatalf("%s has %d rows, want %d", table, got, want)
	}
}
