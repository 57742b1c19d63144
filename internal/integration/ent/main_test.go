//go:build entclients

// Package ent_test runs entmixin through generated clients on real databases.
// The clients are not in Git, so the tests have the build tag "entclients".
// `make test` generates the clients and sets the tag.
//
// No test is parallel, because Schema.Create writes to the generated tables.
package ent_test

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"testing"

	atlas "ariga.io/atlas/sql/migrate"
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"
	_ "github.com/lib/pq"
	_ "modernc.org/sqlite"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/internal/integration/ent/graph"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMain(m *testing.M) { testdb.Main(m) }

type database struct {
	driver, dialect string
	dsn             func(testing.TB) string
}

var (
	postgres = database{"pgx", dialect.Postgres, testdb.Postgres}
	libpq    = database{"postgres", dialect.Postgres, testdb.Postgres}
	// Without strict mode, MySQL stores a missing key as 0 and says nothing.
	mysql  = database{"mysql", dialect.MySQL, func(tb testing.TB) string { return testdb.MySQL(tb) + "&sql_mode=%27%27" }}
	sqlite = database{"sqlite", dialect.SQLite, testdb.SQLite}

	databases = []database{postgres, libpq, mysql, sqlite}
)

func (d database) open(tb testing.TB) *entsql.Driver {
	tb.Helper()
	db := must(sql.Open(d.driver, d.dsn(tb)))
	tb.Cleanup(func() { db.Close() })
	return entsql.OpenDB(d.dialect, db)
}

// fixture is a hooked client on an empty graph.
type fixture struct {
	*graph.Client
	driver *entsql.Driver
	ctx    context.Context
}

func newFixture(tb testing.TB, d database) fixture {
	tb.Helper()
	f := fixture{driver: d.open(tb), ctx: tb.Context()}
	f.Client = f.clientWith(must(core.New(1)))
	if err := f.Schema.Create(f.ctx); err != nil {
		tb.Fatal(err)
	}
	return f
}

func (f fixture) clientWith(gen entmixin.Generator) *graph.Client {
	client := graph.NewClient(graph.Driver(f.driver))
	client.Use(entmixin.Hook(gen))
	return client
}

func (f fixture) user(name string) *graph.UserCreate { return f.User.Create().SetName(name) }

func onEach(t *testing.T, test func(*testing.T, fixture)) {
	for _, d := range databases {
		t.Run(d.driver, func(t *testing.T) { test(t, newFixture(t, d)) })
	}
}

// planned returns the statements that a Schema.Create runs.
func planned(
	t *testing.T, create func(context.Context, ...schema.MigrateOption) error, opts ...schema.MigrateOption,
) []string {
	t.Helper()
	var statements []string
	record := schema.WithApplyHook(func(next schema.Applier) schema.Applier {
		return schema.ApplyFunc(func(ctx context.Context, conn dialect.ExecQuerier, plan *atlas.Plan) error {
			for _, change := range plan.Changes {
				statements = append(statements, change.Cmd)
			}
			return next.Apply(ctx, conn, plan)
		})
	})
	if err := create(t.Context(), append(opts, record)...); err != nil {
		t.Fatalf("%v\n%s", err, strings.Join(statements, "\n"))
	}
	return statements
}

type generatorFunc func(context.Context) (sqltype.ID, error)

func (f generatorFunc) Next(ctx context.Context) (sqltype.ID, error) { return f(ctx) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func sameIDs(t *testing.T, what string, got []sqltype.ID, want ...sqltype.ID) {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func userIDs(users []*graph.User) []sqltype.ID {
	ids := make([]sqltype.ID, len(users))
	for i, u := range users {
		ids[i] = u.ID
	}
	return ids
}

func errorSays(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one that says %q", err, want)
	}
}
