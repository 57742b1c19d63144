package entapi

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"entgo.io/contrib/entoas"
	"entgo.io/ent/entc/gen"
	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/entmixin"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/fixture/entdb"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entapi/generated/ent"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entapi/generated/ent/proto/entpb"
)

func TestMain(m *testing.M) { Main(m) }

func TestEntoasNeedsTheAnnotation(t *testing.T) {
	key := entmixin.Mixin{}.Fields()[0].Descriptor()
	_, err := entoas.OgenSchema(&gen.Field{Name: key.Name, Type: key.Info})
	ErrorSays(t, err, "no OAS-type exists")
}

func TestEntoas(t *testing.T) {
	type property struct{ Type, Format string }
	var spec struct {
		Components struct {
			Schemas map[string]struct{ Properties map[string]property }
		}
	}
	Check(t, json.Unmarshal(Must(os.ReadFile("generated/ent/openapi.json")), &spec))
	schemas := spec.Components.Schemas
	Equal(t, "Tag", schemas["Tag"].Properties, map[string]property{"id": {Type: "string"}})
	Equal(t, "User", schemas["User"].Properties, map[string]property{"id": {Type: "string"}})
	Equal(t, "Order's key", schemas["Order"].Properties["id"], property{Type: "string", Format: "uuid"})
	Equal(t, "Order's edge field", schemas["Order"].Properties["user_id"], property{Type: "string"})
}

func TestLegacyUUIDIsNotPublished(t *testing.T) {
	for _, file := range []string{"generated/ent/openapi.json", "generated/ent/proto/entpb/entpb.proto"} {
		if strings.Contains(string(Must(os.ReadFile(file))), "legacy") {
			t.Errorf("%s has the legacy column", file)
		}
	}
}

func TestEntproto(t *testing.T) {
	var tag entpb.Tag
	Check(t, proto.Unmarshal(Must(proto.Marshal(&entpb.Tag{Id: Number.Int64()})), &tag))
	Equal(t, "tag's key", tag.GetId(), Number.Int64())

	ctx, client := t.Context(), ent.NewClient(ent.Driver(entdb.SQLite(t)))
	client.Use(entmixin.Hook(Must(core.New(1))))
	Check(t, client.Schema.Create(ctx))
	ada := client.User.Create().SaveX(ctx)
	client.Order.Create().SetID(Opaque).SetUser(ada).ExecX(ctx)

	user := Must(entpb.NewUserService(client).Get(ctx, &entpb.GetUserRequest{Id: ada.ID.Int64()}))
	Equal(t, "user's key", user.GetId(), ada.ID.Int64())

	sealed := uuid.MustParse(Sealed)
	order := Must(entpb.NewOrderService(client).Get(ctx, &entpb.GetOrderRequest{Id: sealed[:]}))
	Equal(t, "order's key", order.GetId(), sealed[:])
	Equal(t, "order's edge field", order.GetUserId(), ada.ID.Int64())
}
