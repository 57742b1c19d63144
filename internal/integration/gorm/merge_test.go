package gorm_test

import (
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

// merging is SQLite under another name, with the one trait of SQL Server's
// driver that matters here: an upsert leaves no VALUES clause in its statement.
type merging struct {
	gorm.Dialector
	name string
}

func (m merging) Name() string { return m.name }

func (m merging) Initialize(db *gorm.DB) error {
	if err := m.Dialector.Initialize(db); err != nil {
		return err
	}
	create := db.Callback().Create().Get("gorm:create")
	return db.Callback().Create().Replace("gorm:create", func(db *gorm.DB) {
		create(db)
		if _, isUpsert := db.Statement.Clauses["ON CONFLICT"]; isUpsert {
			delete(db.Statement.Clauses, "VALUES")
		}
	})
}

func TestUpsertOnSQLServer(t *testing.T) {
	t.Parallel()
	type Ticket struct {
		ID     sqltype.ID
		Public sqltype.ID `snowkey:"generate"`
	}
	e := open(t, merging{dialectors["sqlite"](t), "sqlserver"}, gorm.Config{})
	e.migrate(blog...)
	e.migrate(&Ticket{})

	// Associations and Save merge on the primary key, so their keys are right.
	user := User{Posts: []Post{{Tags: []*Tag{{Name: "a"}}}}}
	e.ok(e.db.Create(&user))
	e.ok(e.db.Save(&user.Posts))
	e.stored("SELECT tag_id FROM post_tags", user.Posts[0].Tags[0].ID)

	tag := Tag{Name: "a"}
	byName := clause.OnConflict{Columns: target("name"), DoNothing: true}
	e.fails(e.db.Clauses(byName).Create(&tag), gormplugin.ErrUpsert, "not sqlserver")
	e.same(tag.ID, sqltype.ID(0))
	e.fails(e.db.Save(&[]Ticket{{ID: 1}}), gormplugin.ErrUpsert, "not sqlserver")
	e.stored("SELECT public FROM tickets")
}

func TestUpsertOnAnUnknownDatabase(t *testing.T) {
	t.Parallel()
	e := open(t, merging{dialectors["sqlite"](t), "other"}, gorm.Config{})
	e.migrate(&Tag{})
	e.fails(e.db.Clauses(doNothing).Create(&Tag{}), gormplugin.ErrUpsert, "not other")
}
