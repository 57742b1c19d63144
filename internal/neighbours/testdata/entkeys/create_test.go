package entkeys

import (
	"context"
	"testing"

	"entgo.io/ent/dialect"

	"github.com/snowkey-go/snowkey/core"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/neighbours/testdata/entkeys/generated/ent"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// The generated builders of every entity have these methods.
type (
	creator[Key, Row, Create, Upsert any] interface {
		SetID(Key) Create
		SetName(string) Create
		SetVersion(int) Create
		Save(context.Context) (Row, error)
		OnConflictColumns(...string) Upsert
	}
	upserter[Key, Upsert any] interface {
		UpdateNewValues() Upsert
		Exec(context.Context) error
		ID(context.Context) (Key, error)
	}
	bulkCreator[Row, BulkUpsert any] interface {
		Save(context.Context) ([]Row, error)
		OnConflictColumns(...string) BulkUpsert
	}
	bulkUpserter[BulkUpsert any] interface {
		UpdateNewValues() BulkUpsert
		Exec(context.Context) error
	}
	entityClient[Create, Bulk any] interface {
		Create() Create
		CreateBulk(...Create) Bulk
	}
)

// entity tells the tests how to reach one entity and its key.
type entity[Client, Key, Row any] struct {
	table  string
	client func(*ent.Client) Client
	key    func(Row) Key
	number func(Key) sqltype.ID
	keyOf  func(sqltype.ID) Key
}

func TestKeyThatEmbedsSQLTypeID(t *testing.T) {
	testCreatePaths(t, entity[*ent.UserClient, UserID, *ent.User]{
		table:  "users",
		client: func(c *ent.Client) *ent.UserClient { return c.User },
		key:    func(row *ent.User) UserID { return row.ID },
		number: func(key UserID) sqltype.ID { return key.ID },
		keyOf:  func(number sqltype.ID) UserID { return UserID{ID: number} },
	})
}

func TestKeyThatEmbedsOpaqueID(t *testing.T) {
	testCreatePaths(t, entity[*ent.OrderClient, OrderID, *ent.Order]{
		table:  "orders",
		client: func(c *ent.Client) *ent.OrderClient { return c.Order },
		key:    func(row *ent.Order) OrderID { return row.ID },
		number: OrderID.Number,
		keyOf:  func(number sqltype.ID) OrderID { return OrderID{ID: opaque.Of(number)} },
	})
}

func TestOpaqueKey(t *testing.T) {
	testCreatePaths(t, entity[*ent.ItemClient, opaque.ID, *ent.Item]{
		table:  "items",
		client: func(c *ent.Client) *ent.ItemClient { return c.Item },
		key:    func(row *ent.Item) opaque.ID { return row.ID },
		number: opaque.ID.Number,
		keyOf:  opaque.Of,
	})
}

func testCreatePaths[
	Key, Row any,
	Client entityClient[Create, Bulk],
	Create creator[Key, Row, Create, Upsert],
	Upsert upserter[Key, Upsert],
	Bulk bulkCreator[Row, BulkUpsert],
	BulkUpsert bulkUpserter[BulkUpsert],
](t *testing.T, e entity[Client, Key, Row]) {
	onEachDatabase(t, func(t *testing.T, db database) {
		ctx, client := t.Context(), e.client(db.Client)
		named := func(name string) Create { return client.Create().SetName(name) }
		stored := func(name string) sqltype.ID { return db.storedKeys(t, e.table)[name] }
		wantGenerated := func(t *testing.T, name string, returned Key) {
			t.Helper()
			Equal(t, "key of "+name, e.number(returned), stored(name))
			Equal(t, "node of "+name, core.Layout{}.Decode(stored(name)).Node, node)
		}

		// These two come first, while the table is empty.
		t.Run("forgotten hook", func(t *testing.T) {
			bare := e.client(ent.NewClient(ent.Driver(db.driver)))
			row := func() Create { return bare.Create().SetName("bare") }
			_, alone := row().Save(ctx)
			_, inBulk := bare.CreateBulk(bare.Create().SetName("fine").SetID(e.keyOf(7)), row()).Save(ctx)
			upsert := row().OnConflictColumns("name").UpdateNewValues().Exec(ctx)
			bulkUpsert := bare.CreateBulk(row()).OnConflictColumns("name").UpdateNewValues().Exec(ctx)
			for _, err := range []error{alone, inBulk, upsert, bulkUpsert} {
				ErrorSays(t, err, "client.Use(entmixin.Hook(gen))")
			}
			Equal(t, "stored rows", len(db.storedKeys(t, e.table)), 0)
		})
		t.Run("bad preset key", func(t *testing.T) {
			for _, number := range []sqltype.ID{0, -1} {
				_, err := named("bad").SetID(e.keyOf(number)).Save(ctx)
				ErrorSays(t, err, "a key must be positive")
				_, err = client.CreateBulk(named("fine"), named("bad").SetID(e.keyOf(number))).Save(ctx)
				ErrorSays(t, err, "a key must be positive")
			}
			Equal(t, "stored rows", len(db.storedKeys(t, e.table)), 0)
		})

		t.Run("Create", func(t *testing.T) {
			wantGenerated(t, "alone", e.key(Must(named("alone").Save(ctx))))
			preset := Must(named("preset").SetID(e.keyOf(1)).Save(ctx))
			Equal(t, "returned preset key", e.key(preset), e.keyOf(1))
			Equal(t, "stored preset key", stored("preset"), 1)
		})
		t.Run("CreateBulk", func(t *testing.T) {
			rows := Must(client.CreateBulk(named("a"), named("b").SetID(e.keyOf(Number)), named("c")).Save(ctx))
			wantGenerated(t, "a", e.key(rows[0]))
			wantGenerated(t, "c", e.key(rows[2]))
			Equal(t, "returned preset key", e.key(rows[1]), e.keyOf(Number))
			Equal(t, "stored preset key", stored("b"), Number)
		})
		t.Run("transaction", func(t *testing.T) {
			tx := Must(db.Tx(ctx))
			inTx := e.client(tx.Client())
			alone := Must(inTx.Create().SetName("alone in tx").Save(ctx))
			bulk := Must(inTx.CreateBulk(inTx.Create().SetName("bulk in tx")).Save(ctx))
			Check(t, tx.Commit())
			wantGenerated(t, "alone in tx", e.key(alone))
			wantGenerated(t, "bulk in tx", e.key(bulk[0]))
		})
		t.Run("upsert", func(t *testing.T) {
			upsert := func(version int) Upsert {
				return named("upserted").SetVersion(version).OnConflictColumns("name").UpdateNewValues()
			}
			Check(t, upsert(1).Exec(ctx))
			first := e.keyOf(stored("upserted"))
			Check(t, upsert(2).Exec(ctx))
			wantGenerated(t, "upserted", first)

			bulk := client.CreateBulk(named("upserted").SetVersion(3), named("new in bulk"))
			Check(t, bulk.OnConflictColumns("name").UpdateNewValues().Exec(ctx))
			wantGenerated(t, "upserted", first)
			Equal(t, "node of the new row", core.Layout{}.Decode(stored("new in bulk")).Node, node)

			returned, err := upsert(4).ID(ctx)
			if db.driver.Dialect() == dialect.MySQL {
				ErrorSays(t, err, "not supported by MySQL")
				return
			}
			Check(t, err)
			Equal(t, "returned key", returned, first)
		})
	})
}
