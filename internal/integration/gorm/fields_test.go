package gorm_test

import (
	"testing"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

func TestKeyShapes(t *testing.T) {
	type (
		Pointer  struct{ ID *sqltype.ID }
		Embedded struct{ *gormplugin.Model }
		Renamed  struct {
			ID sqltype.ID `gorm:"column:key_column"`
		}
		Scoped struct {
			TenantID sqltype.ID `gorm:"primaryKey"`
			ID       sqltype.ID `gorm:"primaryKey"`
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Pointer{}, &Embedded{}, &Renamed{}, &Scoped{})
		zero := new(sqltype.ID)
		pointers, embedded, renamed, scoped := []Pointer{{}, {zero}, {zero}}, Embedded{}, Renamed{}, Scoped{TenantID: 7}
		for _, dest := range []any{&pointers, &embedded, &renamed, &scoped} {
			e.ok(e.db.Create(dest))
		}
		e.stored("SELECT id FROM pointers ORDER BY id", *pointers[0].ID, *pointers[1].ID, *pointers[2].ID)
		e.stored("SELECT id FROM embeddeds", embedded.ID)
		e.stored("SELECT key_column FROM renameds", renamed.ID)
		e.stored("SELECT id FROM scopeds WHERE tenant_id = 7", scoped.ID)
		e.fails(e.db.Create(&Scoped{}), gorm.ErrPrimaryKeyRequired, "TenantID is zero")
	})
}

func TestOptingIn(t *testing.T) {
	type (
		OrderID sqltype.ID
		Order   struct {
			Number   OrderID        `gorm:"primaryKey;autoIncrement:false" snowkey:"generate"`
			Public   sqltype.ID     `snowkey:"generate"`
			Unsigned uint64         `snowkey:"generate"`
			Null     sqltype.NullID `gorm:"column:nullable" snowkey:"generate"`
			Other    sqltype.ID
			Tags     []Tag `gorm:"many2many:order_tags"`
		}
		// GORM takes this key for an auto-increment one, and reads it back.
		Serial struct {
			ID   int64 `snowkey:"generate"`
			Name string
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Order{}, &Serial{})
		order := Order{Tags: []Tag{{}}}
		e.ok(e.db.Create(&order))
		e.stored("SELECT number FROM orders WHERE other = 0", sqltype.ID(order.Number))
		e.stored("SELECT public FROM orders UNION ALL SELECT nullable FROM orders", order.Public, order.Null.ID)
		e.same(order.Unsigned, uint64(base+3))
		e.stored("SELECT order_number FROM order_tags", sqltype.ID(order.Number))
		// The join table inherits the tag, and must not act on it.
		relation := e.db.Model(&Order{}).Association("Tags").Relationship
		joinTable := e.db.Model(relation.JoinTable.MakeSlice().Interface()).Table("order_tags")
		e.fails(joinTable.Create(map[string]any{"tag_id": order.Tags[0].ID}),
			gorm.ErrPrimaryKeyRequired, "OrderNumber is zero")

		omitted := Order{}
		e.ok(e.db.Omit("Public").Create(&omitted))
		e.same(omitted.Public, sqltype.ID(0))

		serial, maps := Serial{}, []map[string]any{{"name": "a"}, {"name": "b"}, {"name": "c"}, {"name": "d"}}
		e.ok(e.db.Create(&serial))
		e.ok(e.db.Model(&Serial{}).Create(new(maps[:2:2])))
		e.ok(e.db.Model(&Serial{}).Create(maps[2:]))
		e.stored("SELECT id FROM serials ORDER BY id",
			sqltype.ID(serial.ID), idOf(maps[0]), idOf(maps[1]), idOf(maps[2]), idOf(maps[3]))
	})
}

func TestOptingOut(t *testing.T) {
	type (
		Imported struct {
			ID sqltype.ID `snowkey:"-"`
		}
		Counted struct {
			ID   uint
			Name string
		}
		Global struct {
			TenantID sqltype.ID `gorm:"primaryKey" snowkey:"-"`
			Name     string     `gorm:"primaryKey"`
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Imported{}, &Counted{}, &Global{})
		e.fails(e.db.Create(&Imported{}), gorm.ErrPrimaryKeyRequired, "ID is zero")
		counted := Counted{}
		for _, dest := range []any{&Imported{ID: 5}, &counted, &Global{Name: "a"}} {
			e.ok(e.db.Create(dest))
		}
		e.same(counted.ID, uint(1))
		e.same(e.gen.calls.Load(), int64(0))
	})
}

func TestBadTags(t *testing.T) {
	type (
		Misspelt struct {
			ID sqltype.ID `snowkey:"auto"`
		}
		Narrow struct {
			ID int32 `snowkey:"generate"`
		}
		ReadOnly struct {
			ID sqltype.ID `gorm:"->" snowkey:"generate"`
		}
	)
	on(t, "sqlite", func(e env) {
		e.fails(e.db.Create(&Misspelt{}), nil, `want "generate" or "-"`)
		e.fails(e.db.Create(&Narrow{}), nil, "not a 64-bit integer")
		e.fails(e.db.Create(&ReadOnly{}), nil, "forbids creating it")
	})
}

func TestForeignKeysAreNeverInvented(t *testing.T) {
	type (
		Settings struct{ ID sqltype.ID }
		Account  struct {
			ID       sqltype.ID
			Settings *Settings `gorm:"foreignKey:ID"`
		}
		Branch struct {
			ID      sqltype.ID
			Company *Company `gorm:"belongsTo:Company;foreignKey:ID"`
		}
		Backwards struct {
			ID     sqltype.ID
			TagKey sqltype.ID
			Tag    *Tag `gorm:"foreignKey:ID;references:TagKey;constraint:-"`
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Account{}, &Settings{}, &Branch{}, &Post{})
		account, branch := Account{Settings: &Settings{}}, Branch{Company: &Company{}}
		e.ok(e.db.Create(&account))
		e.ok(e.db.Create(&branch))
		e.stored("SELECT id FROM settings", account.ID)
		e.stored("SELECT id FROM branches", branch.Company.ID)
		e.fails(e.db.Create(&Settings{}), gorm.ErrPrimaryKeyRequired, "ID is zero")
		e.fails(e.db.Create(&Branch{}), gorm.ErrPrimaryKeyRequired, "ID is zero")
		e.same(e.gen.calls.Load(), int64(2))
		e.fails(e.db.Omit("Tags.*").Create(&Post{Tags: []*Tag{{}}}), gorm.ErrPrimaryKeyRequired, "TagID is zero")

		e.check((&gorm.Statement{DB: e.db}).Parse(&Backwards{}))
		e.ok(e.db.Create(&Tag{}))
	})
}

func TestJoinModelWithAKeyOfItsOwn(t *testing.T) {
	type (
		Membership struct {
			ID     sqltype.ID
			TeamID sqltype.ID `gorm:"uniqueIndex:pair"`
			TagID  sqltype.ID `gorm:"uniqueIndex:pair"`
		}
		Team struct {
			ID   sqltype.ID
			Tags []Tag `gorm:"many2many:memberships"`
		}
	)
	on(t, all, func(e env) {
		e.check(e.db.SetupJoinTable(&Team{}, "Tags", &Membership{}))
		e.migrate(&Team{})
		team := Team{Tags: []Tag{{}}}
		e.ok(e.db.Create(&team))
		e.ok(e.db.Save(&team))
		e.stored("SELECT id FROM memberships", base+3)
		e.stored("SELECT team_id FROM memberships UNION ALL SELECT tag_id FROM memberships", team.ID, team.Tags[0].ID)
	})
}
