package migrate

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Migrator migrates one database. Each method opens a connection of its own, and can be called
// again to carry on after any failure. A step that is already finished does nothing.
//
// The methods' comments describe PostgreSQL. Package mysqlmigrate says what differs on MySQL.
type Migrator run.Handle

func (m *Migrator) backend() run.Backend { return (*run.Handle)(m).Backend() }

// New returns a Migrator for the PostgreSQL database at dsn, which must not be behind a pooler in
// transaction mode. It does not connect.
func New(dsn string, opts Options) (*Migrator, error) {
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		// The parser's own error can quote part of a malformed password.
		return nil, errors.New("migrate: cannot parse the DSN: write it as postgres://user:password@host:5432/database")
	}
	resolved, err := run.Resolve(run.Given[Progress](opts), func(p run.Progress) Progress { return Progress(p) })
	if err != nil {
		return nil, err
	}
	if len(opts.ByteOrder) > 0 {
		return nil, errors.New("migrate: a byte order is for MySQL's binary(16) keys; leave it out on PostgreSQL")
	}
	return (*Migrator)(run.NewHandle(&postgres.Migrator{Config: config, Options: resolved})), nil
}

// Prepare publishes views of today's tables in the schemas <schema>_uuid. An application that uses
// them notices neither the new columns nor the cutover. It fails with a *BlockedError if the plan
// has blockers.
func (m *Migrator) Prepare(ctx context.Context) error { return publicError(m.backend().Prepare(ctx)) }

// Start adds and fills the bigint columns, builds their indexes, verifies every row, and publishes
// views of the new shape in the schemas <schema>_bigint. From then on applications of either shape
// can read and write. It fails with a *BlockedError if the plan has blockers.
//
// After Finalize it does nothing, unless its options make other decisions than the last migration's.
// Only Tables or Skip can bring in the tables that that one left out.
func (m *Migrator) Start(ctx context.Context) error { return publicError(m.backend().Start(ctx)) }

// Cutover verifies every row, and then puts the bigint columns under the original names: in one short
// transaction if it can get all the locks at once, and otherwise a table or two at a time.
// From then on an old application works only through the <schema>_uuid views.
// Materialised views are refreshed and foreign keys validated once the locks are free.
func (m *Migrator) Cutover(ctx context.Context) error { return publicError(m.backend().Cutover(ctx)) }

// Finalize verifies every row, and then drops the views, the triggers and the UUID references. Each
// old key stays as legacy_uuid, and the map stays. It is the one step that cannot be undone.
func (m *Migrator) Finalize(ctx context.Context) error { return publicError(m.backend().Finalize(ctx)) }

// Run does Start, Cutover and Finalize, for a maintenance window. Once it has finalized, there is no way back.
func (m *Migrator) Run(ctx context.Context) error { return publicError(m.backend().Run(ctx)) }

// Rollback gives back the original schema, with the rows that either application has written. It
// works at any point before Finalize. Stop the new application first. The map stays, so that a
// second attempt gives each row the ID that it had.
func (m *Migrator) Rollback(ctx context.Context) error { return publicError(m.backend().Rollback(ctx)) }

// Purge does Rollback, and then drops the map and all else that the migration kept, so that a
// second attempt may give rows other IDs. It is refused once any migration has been finalized in
// the database. Lease tables stay.
func (m *Migrator) Purge(ctx context.Context) error { return publicError(m.backend().Purge(ctx)) }

// Map calls each with every UUID that has been given an ID, in ID order, until it returns an error.
// The UUID is spelt as its key was. The pairs come from one snapshot and are not held in memory.
func (m *Migrator) Map(ctx context.Context, each func(uuid string, id sqltype.ID) error) error {
	return m.backend().Map(ctx, each)
}
