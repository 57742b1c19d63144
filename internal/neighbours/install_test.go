package neighbours

import (
	"database/sql"
	"testing"

	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"

	"github.com/snowkey-go/snowkey/core"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

func TestInstallAsAMigrationFile(t *testing.T) {
	install := Must(migrate.InstallSQL(core.Layout{}))
	for name, up := range map[string]func(dsn string) error{
		"golang-migrate": func(dsn string) error {
			return golangMigrateUp(dsn, migratepgx.Config{}, map[string]string{"1_snowkey.up.sql": install})
		},
		"goose": func(dsn string) error {
			file := "-- +goose Up\n-- +goose StatementBegin\n" + install + "-- +goose StatementEnd\n"
			return gooseUp(t, dsn, map[string]string{"1_snowkey.sql": file})
		},
	} {
		dsn := testdb.Postgres(t)
		Check(t, up(dsn))
		db := Must(sql.Open("pgx", dsn))
		t.Cleanup(func() { db.Close() })
		var node int
		Check(t, db.QueryRowContext(t.Context(), "SELECT snowkey.next_id() >> 12 & 1023").Scan(&node))
		Equal(t, "the node after "+name, node, 1022)
	}
}
