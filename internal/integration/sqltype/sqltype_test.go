package sqltype_test

import (
	"database/sql"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	_ "github.com/lib/pq"
	_ "modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) { testdb.Main(m) }

const (
	big  sqltype.ID = math.MaxInt64
	uuid            = "0190a6f2-7c1e-7abc-8def-0123456789ab"
)

var pgxModes = []string{"cache_statement", "cache_describe", "describe_exec", "exec", "simple_protocol"}

// queryRow hides whether a query goes through database/sql or through pgx itself.
type queryRow func(query string, args ...any) scanner

type scanner interface{ Scan(dest ...any) error }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func withParameter(dsn, parameter string) string {
	if strings.Contains(dsn, "?") {
		return dsn + "&" + parameter
	}
	return dsn + "?" + parameter
}

func open(t *testing.T, driver, dsn string, setup ...string) queryRow {
	t.Helper()
	db, err := sql.Open(driver, dsn)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	for _, statement := range setup {
		_, err := db.ExecContext(t.Context(), statement)
		check(t, err)
	}
	return func(query string, args ...any) scanner {
		if driver == "mysql" {
			query = strings.ReplaceAll(query, "$1", "?")
		}
		return db.QueryRowContext(t.Context(), query, args...)
	}
}

// table has two keys that are the same float64, so a lossy path would confuse them.
func table(uuidType string) []string {
	return []string{
		"CREATE TABLE things (id bigint PRIMARY KEY, parent bigint, digits varchar(20), exact decimal(19), " +
			"old " + uuidType + ")",
		"INSERT INTO things (id, parent) VALUES (9223372036854775806, 1)",
		"INSERT INTO things VALUES (9223372036854775807, NULL, '9223372036854775807', 9223372036854775807, '" + uuid + "')",
	}
}

func TestPostgres(t *testing.T) {
	dsn := testdb.Postgres(t)
	clients := map[string]queryRow{"pq": open(t, "postgres", dsn, table("uuid")...)}
	for _, mode := range pgxModes {
		dsn := withParameter(dsn, "default_query_exec_mode="+mode)
		clients["stdlib "+mode] = open(t, "pgx", dsn)
		conn, err := pgx.Connect(t.Context(), dsn)
		check(t, err)
		t.Cleanup(func() { _ = conn.Close(t.Context()) })
		clients["pgx "+mode] = func(query string, args ...any) scanner { return conn.QueryRow(t.Context(), query, args...) }
	}
	for name, query := range clients {
		t.Run(name, func(t *testing.T) {
			testColumns(t, query)
			testArrays(t, query)
		})
	}
}

func TestMySQL(t *testing.T) {
	dsn := testdb.MySQL(t)
	prepared := open(t, "mysql", dsn, table("char(36)")...)
	interpolated := open(t, "mysql", withParameter(dsn, "interpolateParams=true"))
	for name, query := range map[string]queryRow{"binary": prepared, "text": interpolated} {
		t.Run(name, func(t *testing.T) {
			testColumns(t, query)
			var id sqltype.ID
			check(t, query("SELECT CAST(id AS UNSIGNED) FROM things WHERE id = $1", big).Scan(&id))
			if id != big {
				t.Errorf("unsigned: got %d", id)
			}
			wantUUIDError(t, query("SELECT UNHEX(REPLACE(old, '-', '')) FROM things WHERE id = $1", big).Scan(&id))
		})
	}
}

func TestSQLite(t *testing.T) { testColumns(t, open(t, "sqlite", testdb.SQLite(t), table("text")...)) }

func wantUUIDError(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, sqltype.ErrUUID) || !strings.Contains(err.Error(), uuid) {
		t.Errorf("got %v, want ErrUUID with the UUID", err)
	}
}

func testColumns(t *testing.T, query queryRow) {
	key, err := sqltype.ParseKey(big.String())
	check(t, err)
	for _, arg := range []any{big, new(big), sqltype.NullID{ID: big, Valid: true}, key} {
		var (
			id, digits, exact sqltype.ID
			present           sqltype.NullID
			pointer           *sqltype.ID
			zero, absent, nul = sqltype.ID(1), sqltype.NullID{Valid: true}, new(sqltype.ID)
		)
		check(t, query("SELECT id, digits, exact, id, id, parent, parent, parent FROM things WHERE id = $1", arg).
			Scan(&id, &digits, &exact, &present, &pointer, &zero, &absent, &nul))
		if id != big || digits != big || exact != big ||
			present != (sqltype.NullID{ID: big, Valid: true}) || *pointer != big {
			t.Errorf("%T: got %d, %d, %d, %v, %d", arg, id, digits, exact, present, *pointer)
		}
		if zero != 0 || absent.Valid || nul != nil {
			t.Errorf("NULL gave %d, %v, %v", zero, absent, nul)
		}
	}
	var id sqltype.ID
	for _, null := range []any{sqltype.NullID{}, (*sqltype.ID)(nil)} {
		check(t, query("SELECT id FROM things WHERE coalesce(parent, $1) IS NULL", null).Scan(&id))
	}
	wantUUIDError(t, query("SELECT old FROM things WHERE id = $1", big).Scan(&id))
	err = query("SELECT count(*) FROM things WHERE id = $1", sqltype.ID(math.MinInt64)).Scan(new(int))
	if err == nil || !strings.Contains(err.Error(), "entmixin.Hook") {
		t.Errorf("ent's placeholder: got %v", err)
	}
}

func testArrays(t *testing.T, query queryRow) {
	for _, c := range []struct{ arg, in, out sqltype.Array }{
		{sqltype.Array{5, big}, sqltype.Array{big}, sqltype.Array{big - 1}},
		{sqltype.Array{}, nil, sqltype.Array{big - 1, big}},
		{nil, nil, sqltype.Array{big - 1, big}},
	} {
		var in, out sqltype.Array
		check(t, query("SELECT array_agg(id) FROM things WHERE id = ANY($1)", c.arg).Scan(&in))
		check(t, query("SELECT array_agg(id ORDER BY id) FROM things WHERE id <> ALL($1)", c.arg).Scan(&out))
		if !slices.Equal(in, c.in) || !slices.Equal(out, c.out) {
			t.Errorf("%#v: ANY gave %v and ALL gave %v", c.arg, in, out)
		}
	}
	ids := sqltype.Array{1}
	if err := query("SELECT '{}'::bigint[]").Scan(&ids); err != nil || len(ids) != 0 {
		t.Errorf("an empty array gave %v, %v", ids, err)
	}
	for _, bad := range []string{
		"'{1,NULL,NULL,NULL}'::bigint[]", "'{{1},{2}}'::bigint[]", "'{1.5}'::float8[]", "'{" + uuid + "}'::uuid[]",
	} {
		if err := query("SELECT " + bad).Scan(&ids); !errors.Is(err, sqltype.ErrInvalid) {
			t.Errorf("%s gave %v, %v", bad, ids, err)
		}
	}
}
