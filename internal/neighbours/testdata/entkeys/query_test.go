package entkeys

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/entmixin"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entkeys/generated/ent"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entkeys/generated/ent/item"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entkeys/generated/ent/order"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestEdges(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db database) {
		ctx := t.Context()
		ada := db.User.Create().SetName("ada").SaveX(ctx)
		nib := db.Item.Create().SetName("nib").SaveX(ctx)
		pen := db.Item.Create().SetName("pen").AddParts(nib).SaveX(ctx)
		orders := db.Order.CreateBulk(
			db.Order.Create().SetName("full").SetUserID(ada.ID).SetGiftID(nib.ID).AddItemIDs(pen.ID),
			db.Order.Create().SetName("empty"),
		).SaveX(ctx)
		pen.Update().SetFirstOrder(orders[0]).ExecX(ctx)

		loaded := db.Order.Query().Order(order.ByID()).WithUser().WithGift().WithItems().AllX(ctx)
		full, empty := loaded[0], loaded[1]
		Equal(t, "edge field", full.UserID, ada.ID)
		Equal(t, "nillable edge field", full.GiftID, &nib.ID)
		Equal(t, "user", full.Edges.User.ID, ada.ID)
		Equal(t, "gift", full.Edges.Gift.ID, nib.ID)
		Equal(t, "item", full.Edges.Items[0].ID, pen.ID)
		Equal(t, "unset edge field", empty.UserID, UserID{})
		Equal(t, "unset nillable edge field", empty.GiftID, nil)
		Equal(t, "unset user", empty.Edges.User, nil)

		whole := db.Item.Query().Where(item.ID(pen.ID)).WithOrders().WithFirstOrder().WithParts().OnlyX(ctx)
		Equal(t, "item's order", whole.Edges.Orders[0].ID, full.ID)
		Equal(t, "first order", whole.Edges.FirstOrder.ID, full.ID)
		Equal(t, "part", whole.Edges.Parts[0].ID, nib.ID)
		Equal(t, "part's whole", nib.QueryWhole().OnlyIDX(ctx), pen.ID)
		Equal(t, "user's order", db.User.Query().WithOrders().OnlyX(ctx).Edges.Orders[0].ID, full.ID)
		Equal(t, "by edge field", db.Order.Query().Where(order.UserIDIn(ada.ID)).IDsX(ctx), []OrderID{full.ID})
		Equal(t, "later items", db.Item.Query().Where(item.IDGT(nib.ID)).IDsX(ctx), []opaque.ID{pen.ID})

		err := db.Order.Create().SetName("lost").SetUserID(UserID{ID: 404}).Exec(ctx)
		Equal(t, "foreign key is checked", ent.IsConstraintError(err), true)
		Equal(t, "cleared field", full.Update().ClearGift().RemoveItems(pen).SaveX(ctx).GiftID, nil)
		db.Item.DeleteOneID(nib.ID).ExecX(ctx)
		Equal(t, "items that are left", db.Item.Query().IDsX(ctx), []opaque.ID{pen.ID})
	})
}

func TestOpaqueKeysShowOnlyTheirUUID(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db database) {
		ctx := t.Context()
		db.Item.Create().SetName("pen").SetID(Opaque).ExecX(ctx)
		db.Order.Create().SetName("gift").SetID(OrderID{ID: Opaque}).SetGiftID(Opaque).ExecX(ctx)
		row := db.Order.Query().WithGift().OnlyX(ctx)
		for _, text := range []string{string(Must(json.Marshal(row))), fmt.Sprint(row, row.Edges.Gift)} {
			Equal(t, "UUIDs in "+text, strings.Count(text, Sealed), 3)
		}
	})
}

func TestByKey(t *testing.T) {
	const nilUUID = "00000000-0000-0000-0000-000000000000"
	onEachDatabase(t, func(t *testing.T, db database) {
		ctx := t.Context()
		for name, number := range map[string]sqltype.ID{OldUUID: Number, nilUUID: 1} {
			db.User.Create().SetName(name).SetLegacyUUID(name).SetID(UserID{ID: number}).ExecX(ctx)
			db.Order.Create().SetName(name).SetLegacyUUID(name).SetID(OrderID{ID: opaque.Of(number)}).ExecX(ctx)
			db.Item.Create().SetName(name).SetLegacyUUID(name).SetID(opaque.Of(number)).ExecX(ctx)
		}
		for _, tc := range []struct {
			text            string
			decimal, opaque []string // the names of the rows that each kind of entity finds
		}{
			{Decimal, []string{OldUUID}, nil},
			{Sealed, nil, []string{OldUUID}},
			{strings.ToUpper(Sealed), nil, []string{OldUUID}},
			{OldUUID, []string{OldUUID}, []string{OldUUID}},
			{nilUUID, []string{nilUUID}, []string{nilUUID}},
			{opaque.Of(404).String(), nil, nil},
		} {
			key := Must(sqltype.ParseKey(tc.text))
			users := db.User.Query().Where(entmixin.ByKey(key)).Select("name").StringsX(ctx)
			orders := db.Order.Query().Where(entmixin.ByOpaqueKey(key)).Select("name").StringsX(ctx)
			items := db.Item.Query().Where(entmixin.ByOpaqueKey(key)).Select("name").StringsX(ctx)
			Equal(t, "users by "+tc.text, users, tc.decimal)
			Equal(t, "orders by "+tc.text, orders, tc.opaque)
			Equal(t, "items by "+tc.text, items, tc.opaque)
		}
		Equal(t, "deleted by the zero Key", db.Item.Delete().Where(entmixin.ByOpaqueKey(sqltype.Key{})).ExecX(ctx), 0)
	})
}
