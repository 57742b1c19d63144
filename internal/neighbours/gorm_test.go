package neighbours

import (
	"encoding/json"
	"testing"

	"gorm.io/driver/postgres"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/gormplugin"
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

func openGORM(t *testing.T) *gorm.DB {
	t.Helper()
	db := Must(gorm.Open(postgres.Open(testdb.Postgres(t)), &gorm.Config{Logger: logger.Discard}))
	t.Cleanup(func() { Must(db.DB()).Close() })
	Check(t, db.Use(gormplugin.New(Must(core.New(1)))))
	return db
}

func TestGORMFindsNumbersIntoMaps(t *testing.T) {
	type note struct {
		ID    sqltype.ID `json:"id"`
		Owner opaque.ID  `json:"owner"`
	}
	db := openGORM(t)
	Check(t, db.AutoMigrate(&note{}))
	Check(t, db.Create(&note{ID: Number, Owner: Opaque}).Error)

	for name, query := range map[string]*gorm.DB{"Table": db.Table("notes"), "Model": db.Model(&note{})} {
		var maps []map[string]any
		Check(t, query.Find(&maps).Error)
		Equal(t, "maps by "+name, string(Must(json.Marshal(maps))), fill(`[{"id":@,"owner":@}]`, Decimal))
	}

	var structs []note
	Check(t, db.Table("notes").Find(&structs).Error)
	Equal(t, "structs", string(Must(json.Marshal(structs))), `[{"id":"`+Decimal+`","owner":"`+Sealed+`"}]`)
}
