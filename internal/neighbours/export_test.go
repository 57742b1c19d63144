package neighbours

import (
	"database/sql"
	"strings"
	"testing"

	atlas "ariga.io/atlas/sql/migrate"
	atlaspostgres "ariga.io/atlas/sql/postgres"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/migrate"
)

func TestMigrationToolsRunAnExportedFile(t *testing.T) {
	const (
		// The comment and the view hold what a tool that reads lines could trip over.
		uuidTables = `CREATE TABLE users (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), name text);
			CREATE TABLE posts (user_id uuid NOT NULL REFERENCES users);
			CREATE VIEW names AS SELECT id, E'a;\n\n-- +goose Down\r\n$$' AS odd FROM users;
			INSERT INTO users (name) VALUES ('old'); INSERT INTO posts SELECT id FROM users;`
		// This one passes only on bigint keys, and on the caller's search path.
		later = "CREATE TABLE likes (user_id bigint REFERENCES users);"
	)
	tools := map[string]func(t *testing.T, dsn string, files ...string) error{
		"golang-migrate": func(_ *testing.T, dsn string, files ...string) error {
			return golangMigrateUp(dsn, migratepgx.Config{}, numbered(files, "", ".up.sql"))
		},
		"Atlas's executor": atlasUp,
		"goose": func(t *testing.T, dsn string, files ...string) error {
			return gooseUp(t, dsn, numbered(files, "-- +goose Up\n", ".sql"))
		},
	}
	for name, up := range tools {
		t.Run(name, func(t *testing.T) {
			production, fresh, busy := testdb.Postgres(t), testdb.Postgres(t), testdb.Postgres(t)
			Check(t, up(t, production, uuidTables))
			migrator := Must(migrate.New(production, migrate.Options{}))
			Check(t, migrator.Run(t.Context()))
			exported := Must(migrator.Export(t.Context()))

			for _, dsn := range []string{production, fresh} {
				Check(t, up(t, dsn, uuidTables, exported, later))
				db := Must(sql.Open("pgx", dsn))
				var odd string
				Check(t, db.QueryRowContext(t.Context(),
					"SELECT odd FROM posts JOIN names ON id = user_id WHERE user_id > 0").Scan(&odd))
				Check(t, db.Close())
				if odd != "a;\n\n-- +goose Down\r\n$$" {
					t.Errorf("the view gives %q", odd)
				}
			}

			Check(t, up(t, busy, uuidTables))
			Check(t, Must(migrate.New(busy, migrate.Options{})).Prepare(t.Context()))
			// golang-migrate quotes the whole file in its error, so this looks for what only the server can have said.
			if err := up(t, busy, uuidTables, exported); err == nil || !strings.Contains(err.Error(), "phase is prepared") {
				t.Errorf("in the middle of a migration the error is %.300v", err)
			}
		})
	}
}

// numbered names migration files in order. The exported one is left as it is, and the others get the header.
func numbered(files []string, header, extension string) map[string]string {
	named := map[string]string{}
	for i, text := range files {
		if !strings.HasPrefix(text, "--") {
			text = header + text
		}
		named[string(rune('1'+i))+"_change"+extension] = text
	}
	return named
}

// atlasUp runs files with the executor of Atlas's library.
// That keeps no record here, so the first file's table shows whether it has run.
func atlasUp(t *testing.T, dsn string, files ...string) error {
	db := Must(sql.Open("pgx", dsn))
	defer db.Close()
	var begun bool
	Check(t, db.QueryRowContext(t.Context(), "SELECT to_regclass('users') IS NOT NULL").Scan(&begun))
	if begun {
		files = files[1:]
	}
	folder := &atlas.MemDir{}
	for name, text := range numbered(files, "", ".sql") {
		Check(t, folder.WriteFile(name, []byte(text)))
	}
	Check(t, atlas.WriteSumFile(folder, Must(folder.Checksum())))
	driver := Must(atlaspostgres.Open(db))
	executor := Must(atlas.NewExecutor(driver, folder, atlas.NopRevisionReadWriter{}, atlas.WithAllowDirty(true)))
	return executor.ExecuteN(t.Context(), 0)
}
