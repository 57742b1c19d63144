package entgql

import (
	"context"
	"testing"

	"entgo.io/contrib/entgql"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/fixture/entdb"
	ent "github.com/snowkey-go/snowkey/internal/neighbours/testdata/entgql/generated/decimal"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entgql/generated/decimal/graph"
	"github.com/snowkey-go/snowkey/sqltype"
)

type decimalResolver struct{ client *ent.Client }

func (r decimalResolver) Query() graph.QueryResolver { return r }

func (r decimalResolver) Node(ctx context.Context, id sqltype.ID) (ent.Noder, error) {
	return r.client.Noder(ctx, id, ent.WithFixedNodeType("users"))
}

func (r decimalResolver) Nodes(ctx context.Context, ids []sqltype.ID) ([]ent.Noder, error) {
	return r.client.Noders(ctx, ids, ent.WithFixedNodeType("users"))
}

func (r decimalResolver) Users(
	ctx context.Context,
	after *entgql.Cursor[sqltype.ID], first *int,
	before *entgql.Cursor[sqltype.ID], last *int,
	where *ent.UserWhereInput,
) (*ent.UserConnection, error) {
	return r.client.User.Query().Paginate(ctx, after, first, before, last, ent.WithUserFilter(where.Filter))
}

func TestSQLTypeKeys(t *testing.T) {
	client := ent.NewClient(ent.Driver(entdb.SQLite(t)))
	Check(t, client.Schema.Create(t.Context()))
	boss := client.User.Create().SetID(Number).SaveX(t.Context())
	worker := client.User.Create().SetID(Number + 1).SetBoss(boss).SaveX(t.Context())

	schema := graph.NewExecutableSchema(graph.Config{Resolvers: decimalResolver{client}})
	testQueries(t, schema, Decimal, worker.ID.String())
	Equal(t, "fields about the skipped legacy_uuid", legacyFields(schema), nil)
}
