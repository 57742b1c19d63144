// Package dsn opens the database that a connection string names, and keeps its
// password out of messages. It links every driver, so it is for the command,
// examples and tests, never for a public package.
package dsn

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // registers "sqlite"

	"github.com/snowkey-go/snowkey/internal/mysqldsn"
)

// Parsers quote parts of what they refuse, and in a malformed DSN nobody can
// tell which part is the password. So these errors quote nothing.
var (
	errMalformed = errors.New("the DSN is malformed, or names a file that cannot be read; check its options, and " +
		"percent-encode any of @ : / ? # % in a URL's password (the DSN is not shown, as it may hold one)")
	// The examples have no passwords, because Redact would hide all from the first to the last.
	errUnknown = errors.New("the DSN names no known database; want postgres://user@host/db, " +
		"mysql://user@host/db or sqlite:path/to/file.db")
)

var (
	keywordForm = regexp.MustCompile(`^\s*[a-z_]+\s*=`)
	mysqlForm   = regexp.MustCompile(`(^|@)(tcp[46]?|unix)\(.*\)/|@/`)
	sqliteFile  = regexp.MustCompile(`^[^@]*\.(db|sqlite3?)(\?|$)`)
)

type kind int

const (
	unknown kind = iota
	postgresKind
	mysqlKind
	sqliteKind
)

func kindOf(dsn string) kind {
	switch scheme, _, _ := strings.Cut(dsn, ":"); {
	case strings.HasPrefix(dsn, "postgres://"), strings.HasPrefix(dsn, "postgresql://"), keywordForm.MatchString(dsn):
		return postgresKind
	case mysqldsn.IsURL(dsn), mysqlForm.MatchString(dsn):
		return mysqlKind
	case scheme == "sqlite", scheme == "sqlite3", scheme == "file", sqliteFile.MatchString(dsn):
		return sqliteKind
	}
	return unknown
}

// Open returns a pool for a PostgreSQL, MySQL or SQLite DSN. It does not connect.
func Open(dsn string) (*sql.DB, error) {
	switch kindOf(dsn) {
	case postgresKind:
		cfg, err := Postgres(dsn)
		if err != nil {
			return nil, err
		}
		return stdlib.OpenDB(*cfg), nil
	case mysqlKind:
		return openMySQL(dsn)
	case sqliteKind:
		db, err := sql.Open("sqlite", sqliteName(dsn))
		if err != nil {
			return nil, fmt.Errorf("opening SQLite: %w", err)
		}
		return db, nil
	default:
		return nil, errUnknown
	}
}

// OpenExisting is Open, but refuses a SQLite file that connecting would create.
func OpenExisting(dsn string) (*sql.DB, error) {
	if kindOf(dsn) == sqliteKind {
		path, _, _ := strings.Cut(sqliteName(dsn), "?")
		if u, err := url.Parse(path); err == nil && u.Scheme == "file" {
			opaque, _ := url.PathUnescape(u.Opaque) // a relative path
			path = cmp.Or(u.Path, opaque)
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("cannot open the SQLite database: %w", err)
		}
	}
	return Open(dsn)
}

// sqliteName returns the DSN as the driver takes it.
func sqliteName(dsn string) string {
	for _, prefix := range []string{"sqlite://", "sqlite3://", "sqlite:", "sqlite3:"} {
		dsn = strings.TrimPrefix(dsn, prefix)
	}
	return dsn
}

// Postgres parses a DSN that has to be PostgreSQL's.
func Postgres(dsn string) (*pgx.ConnConfig, error) {
	if kindOf(dsn) != postgresKind {
		return nil, errors.New("the DSN is not PostgreSQL's; want postgres://user:password@host/db")
	}
	if !keywordForm.MatchString(dsn) && mysqldsn.PasswordSpills(dsn) {
		return nil, errMalformed
	}
	cfg, err := pgx.ParseConfig(dsn)
	if err != nil {
		return nil, errMalformed
	}
	return cfg, nil
}

// IsPostgres reports whether a DSN is PostgreSQL's.
func IsPostgres(dsn string) bool { return kindOf(dsn) == postgresKind }

// IsMySQL reports whether a DSN is MySQL's or MariaDB's.
func IsMySQL(dsn string) bool { return kindOf(dsn) == mysqlKind }

func openMySQL(dsn string) (*sql.DB, error) {
	cfg, ok := mysqldsn.Parse(dsn)
	if !ok {
		return nil, errMalformed
	}
	connector, err := mysql.NewConnector(cfg)
	if err != nil {
		return nil, errMalformed
	}
	return sql.OpenDB(connector), nil
}
