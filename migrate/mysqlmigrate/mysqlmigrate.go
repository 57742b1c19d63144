// Package mysqlmigrate moves a live MySQL database, version 8.4 or later, or a MariaDB one, version
// 10.11 or later, from UUID keys to Snowflake keys. Its steps are those of package migrate. It is a
// package of its own so that a program for PostgreSQL links no MySQL driver.
//
// # The steps
//
// Prepare only stores the decisions, and can be left out. After Start, the new application can use the
// database <name>_bigint, while the old one goes on as before. Cutover refuses the old one's writes.
// Finalize drops its tables, moves the new ones into their places, and leaves views of them behind.
// A database can be migrated only once. A Plan has no Sizes, and a PID is a connection's ID.
//
// # Why no row is lost
//
// Each table with a migrating column gets a twin with bigint columns, in the database <name>_bigint.
// Triggers mirror every write into the other shape, within the writer's own transaction, and the
// twins have the same foreign keys, so they cascade alike. Old rows are copied under a lock on each
// row. Until Finalize the originals gain triggers and nothing else, so Rollback converts nothing. Those
// two first compare every row of the two shapes, in one snapshot.
//
// # Why no ID repeats
//
// Old rows take the layout's top node, and the old application's new rows take the one below it. Package
// lease never hands out those two. Each such ID goes into a table of the map whose primary key it is.
//
// # Why it can be killed
//
// DDL commits by itself, so every step is safe to do twice. What the triggers do depends on one row,
// the phase, which each of them reads under a shared lock. One UPDATE therefore switches all the tables
// at once. A named lock admits one command at a time.
package mysqlmigrate

import (
	"errors"

	"github.com/snowkey-go/snowkey/internal/mysqldsn"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// New returns a Migrator for the database at dsn, which is a mysql:// URL or in the form that
// go-sql-driver/mysql takes. It must lead straight to the primary. New does not connect.
//
// The options CutoverSQL, RollbackSQL and MaxReplicaLag are for PostgreSQL, and are refused.
func New(dsn string, opts migrate.Options) (*migrate.Migrator, error) {
	config, ok := mysqldsn.Parse(dsn)
	switch {
	case !ok:
		return nil, errors.New("migrate: cannot parse the DSN: write it as mysql://user:password@host:3306/database")
	case config.DBName == "":
		return nil, errors.New("migrate: the DSN names no database: write it as mysql://user:password@host:3306/database")
	case opts.CutoverSQL != "" || opts.RollbackSQL != "":
		return nil, errors.New("migrate: on MySQL no SQL can run inside the cutover: run yours after finalize")
	case opts.MaxReplicaLag != 0:
		return nil, errors.New("migrate: a MySQL primary does not know its replicas' lag: limit the rows per second instead")
	}
	public := func(p run.Progress) migrate.Progress { return migrate.Progress(p) }
	resolved, err := run.Resolve(run.Given[migrate.Progress](opts), public)
	if err != nil {
		return nil, err
	}
	return (*migrate.Migrator)(run.NewHandle(&mysql.Migrator{Config: config, Options: resolved})), nil
}
