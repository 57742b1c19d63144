package neighbours

import (
	"fmt"
	"hash/crc32"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"gorm.io/gorm"
	"gorm.io/sharding"

	"github.com/snowkey-go/snowkey/core"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

const shards = 16

// shardOf is the function that docs/libraries.md gives.
func shardOf(id sqltype.ID) uint32 {
	return crc32.ChecksumIEEE([]byte(id.String())) % shards
}

func TestHashBeforeSharding(t *testing.T) {
	const perShard = 1000
	var byRemainder, byHash [shards]int
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC))) // the test's own clock starts in 2000
		gen := Must(core.New(1))
		for range shards * perShard {
			time.Sleep(time.Second)
			id := Must(gen.Next(t.Context()))
			byRemainder[id%shards]++
			byHash[shardOf(id)]++
		}
	})
	Equal(t, "rows by remainder", byRemainder, [shards]int{0: shards * perShard})
	if slices.Min(byHash[:]) < perShard*0.9 || slices.Max(byHash[:]) > perShard*1.1 {
		t.Errorf("rows by hash = %v, want about %d in each shard", byHash, perShard)
	}
}

type order struct {
	ID     sqltype.ID
	UserID sqltype.ID
	Item   string
}

func shardedOrders(t *testing.T, config sharding.Config) *gorm.DB {
	t.Helper()
	db := openGORM(t)
	for shard := range shards {
		const columns = "id bigint PRIMARY KEY, user_id bigint, item text"
		Check(t, db.Exec(fmt.Sprintf("CREATE TABLE orders_%02d (%s)", shard, columns)).Error)
	}
	Check(t, db.Use(sharding.Register(config, "orders")))
	return db
}

func TestShardingDefaultsDoNotFit(t *testing.T) {
	db := shardedOrders(t, sharding.Config{ShardingKey: "user_id", NumberOfShards: shards})
	ErrorSays(t, db.Create(&order{UserID: Number}).Error, "default algorithm only support integer and string")

	// PKSnowflake takes an ID's node for its shard, and so misses a row that is there.
	id := Must(Must(core.New(2)).Next(t.Context()))
	Check(t, db.Exec("INSERT INTO orders (id, user_id) VALUES (?, ?)", id.Int64(), 5).Error)
	Check(t, db.Take(&order{}, "user_id = ?", 5).Error)
	Equal(t, "error by ID alone", db.Take(&order{}, "id = ?", id.Int64()).Error, gorm.ErrRecordNotFound)
}

// hashedShards is the configuration that docs/libraries.md gives.
var hashedShards = sharding.Config{
	ShardingKey:           "user_id",
	PrimaryKeyGenerator:   sharding.PKCustom,
	PrimaryKeyGeneratorFn: func(int64) int64 { return 0 }, // gormplugin fills the key
	ShardingAlgorithm: func(value any) (string, error) {
		var id opaque.ID // its Scan takes both ID types, and integers
		err := id.Scan(value)
		return fmt.Sprintf("_%02d", shardOf(id.Number())), err
	},
}

func TestShardingWithAnAlgorithm(t *testing.T) {
	db := shardedOrders(t, hashedShards)
	created := order{UserID: Number, Item: "book"}
	Check(t, db.Create(&created).Error)
	Equal(t, "node of the key", core.Layout{}.Decode(created.ID).Node, 1)

	var stored order
	Check(t, db.Table(fmt.Sprintf("orders_%02d", shardOf(Number))).Take(&stored).Error)
	Equal(t, "row in its shard", stored, created)
	for _, user := range []any{Number, Opaque, Number.Int64()} {
		var found order
		Check(t, db.Take(&found, "user_id = ? AND id = ?", user, created.ID.Int64()).Error)
		Equal(t, "found row", found, created)
	}

	// GORM adds the key of a loaded row to the condition, with its own type.
	ErrorSays(t, db.Model(&created).Where("user_id = ?", Number).Update("item", "pen").Error, "ID should be int64")
	ErrorSays(t, db.Take(&order{}, "id = ?", created.ID.Int64()).Error, "there is not sharding key")

	row := db.Model(&order{}).Where("user_id = ? AND id = ?", Number, created.ID.Int64()).Session(&gorm.Session{})
	Equal(t, "updated rows", row.Update("item", "pen").RowsAffected, 1)
	Equal(t, "deleted rows", row.Delete(&order{}).RowsAffected, 1)
}
