package entgql

import (
	"context"
	"encoding/base64"
	"strings"
	"testing"

	"entgo.io/contrib/entgql"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/fixture/entdb"
	ent "github.com/snowkey-go/snowkey/internal/neighbours/testdata/entgql/generated/sealed"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entgql/generated/sealed/graph"
	"github.com/snowkey-go/snowkey/opaque"
)

type sealedResolver struct{ client *ent.Client }

func (r sealedResolver) Query() graph.QueryResolver { return r }

func (r sealedResolver) Node(ctx context.Context, id opaque.ID) (ent.Noder, error) {
	return r.client.Noder(ctx, id, ent.WithFixedNodeType("users"))
}

func (r sealedResolver) Nodes(ctx context.Context, ids []opaque.ID) ([]ent.Noder, error) {
	return r.client.Noders(ctx, ids, ent.WithFixedNodeType("users"))
}

func (r sealedResolver) Users(
	ctx context.Context,
	after *entgql.Cursor[opaque.ID], first *int,
	before *entgql.Cursor[opaque.ID], last *int,
	where *ent.UserWhereInput,
) (*ent.UserConnection, error) {
	return r.client.User.Query().Paginate(ctx, after, first, before, last, ent.WithUserFilter(where.Filter))
}

func TestOpaqueKeys(t *testing.T) {
	client := ent.NewClient(ent.Driver(entdb.SQLite(t)))
	Check(t, client.Schema.Create(t.Context()))
	boss := client.User.Create().SetID(Opaque).SaveX(t.Context())
	worker := client.User.Create().SetID(opaque.Of(Number + 1)).SetBoss(boss).SaveX(t.Context())

	schema := graph.NewExecutableSchema(graph.Config{Resolvers: sealedResolver{client}})
	cursor := testQueries(t, schema, Sealed, worker.ID.String())
	Contains(t, string(Must(base64.RawStdEncoding.DecodeString(cursor))), string(Must(Opaque.MarshalBinary())))
	Contains(t, strings.Join(legacyFields(schema), " "), "User.legacyUUID")
}
