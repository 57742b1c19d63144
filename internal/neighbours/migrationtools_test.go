package neighbours

import (
	"database/sql"
	"errors"
	"testing"
	"testing/fstest"

	golangmigrate "github.com/golang-migrate/migrate/v4"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/pressly/goose/v3"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
)

// folderOf returns a migration folder with the given files, by name.
func folderOf(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

// golangMigrateUp runs what is pending of files, which have names such as 1_users.up.sql.
func golangMigrateUp(dsn string, config migratepgx.Config, files map[string]string) error {
	db := Must(sql.Open("pgx", dsn))
	defer db.Close()
	driver, err := migratepgx.WithInstance(db, &config)
	if err != nil {
		return err
	}
	defer driver.Close()
	tool := Must(golangmigrate.NewWithInstance("iofs", Must(iofs.New(folderOf(files), ".")), "pgx5", driver))
	if err := tool.Up(); !errors.Is(err, golangmigrate.ErrNoChange) {
		return err
	}
	return nil
}

// gooseUp runs what is pending of files, which have names such as 1_users.sql.
func gooseUp(t *testing.T, dsn string, files map[string]string, opts ...goose.ProviderOption) error {
	db := Must(sql.Open("pgx", dsn))
	defer db.Close()
	_, err := Must(goose.NewProvider(goose.DialectPostgres, db, folderOf(files), opts...)).Up(t.Context())
	return err
}

func TestMigrationToolsRunEachFileOnce(t *testing.T) {
	dsn := testdb.Postgres(t)
	for range 2 {
		Check(t, golangMigrateUp(dsn, migratepgx.Config{}, map[string]string{"1_a.up.sql": "CREATE TABLE a ();"}))
		Check(t, gooseUp(t, dsn, map[string]string{"1_b.sql": "-- +goose Up\nCREATE TABLE b ();"}))
	}
	db := Must(sql.Open("pgx", dsn))
	defer db.Close()
	Must(db.ExecContext(t.Context(), "SELECT FROM a, b"))
}
