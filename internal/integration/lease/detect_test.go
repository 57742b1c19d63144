package lease_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"testing"
)

// otherDatabase knows @@version, as SQL Server does, and nothing else of the
// three that the lease supports.
type otherDatabase struct{ driver.Conn }

func (d otherDatabase) Connect(context.Context) (driver.Conn, error) { return d, nil }
func (otherDatabase) Driver() driver.Driver                          { return nil }
func (otherDatabase) Close() error                                   { return nil }

func (otherDatabase) ExecContext(_ context.Context, statement string, _ []driver.NamedValue) (driver.Result, error) {
	if statement == "SELECT @@version" {
		return driver.ResultNoRows, nil
	}
	return nil, errors.New("incorrect syntax")
}

func TestSQLServerIsNotTakenForMySQL(t *testing.T) {
	db := sql.OpenDB(otherDatabase{})
	defer db.Close()
	refused(t, db, nil, "does not answer as PostgreSQL, MySQL or SQLite would")
}
