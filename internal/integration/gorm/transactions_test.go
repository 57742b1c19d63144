package gorm_test

import (
	"fmt"
	"strings"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/sqltype"
)

var insertIgnore = clause.Insert{Modifier: "IGNORE"}

// Badge has a unique index with a column that the model does not send.
type Badge struct {
	ID   sqltype.ID
	Name string
}

// upserts are statements that the plugin follows with lookups of its own. Each
// runs on the tables of upsertTables.
var upserts = map[string]func(tx *gorm.DB) *gorm.DB{
	"new children": func(tx *gorm.DB) *gorm.DB { return tx.Create(&User{Email: "new", Posts: []Post{{}, {}}}) },
	"new tags":     func(tx *gorm.DB) *gorm.DB { return tx.Create(&Post{Tags: []*Tag{{Name: "b"}, {Name: "c"}}}) },
	"stored tag":   func(tx *gorm.DB) *gorm.DB { return tx.Create(&Post{Tags: []*Tag{{Name: "a"}, {Name: "b"}}}) },
	"Save":         func(tx *gorm.DB) *gorm.DB { return tx.Save(&[]Tag{{ID: 1, Name: "a"}, {Name: "b"}}) },
	"ignore":       func(tx *gorm.DB) *gorm.DB { return tx.Clauses(insertIgnore).Create(&Tag{Name: "a"}) },
	"hook":         func(tx *gorm.DB) *gorm.DB { return tx.Create(&Label{Name: "a"}) },
	"default":      func(tx *gorm.DB) *gorm.DB { return tx.Clauses(doNothing).Create(&Badge{Name: "a"}) },
}

func (e env) upsertTables() {
	e.migrate(blog...)
	e.migrate(&Label{})
	e.exec("CREATE TABLE stock (id int PRIMARY KEY, units int)", "INSERT INTO stock VALUES (1, 0)",
		"CREATE TABLE badges (id bigint PRIMARY KEY, name varchar(9), "+
			"kind varchar(9) DEFAULT 'it''s?', UNIQUE (kind, name))")
	for _, table := range []string{"tags", "labels", "badges"} {
		e.exec("INSERT INTO " + table + " (id, name) VALUES (1, 'a'), (2, 'x')")
	}
}

func (e env) onMariaDB() bool {
	var version string
	e.ok(e.db.Raw("SELECT VERSION()").Scan(&version))
	return strings.Contains(version, "MariaDB")
}

// A snapshot would hide the other connection's update, or fail ours with error 1020.
func TestLookupsOpenNoSnapshot(t *testing.T) {
	on(t, "mysql", func(e env) {
		e.upsertTables()
		for name, upsert := range upserts {
			e.run(name, func(e env) {
				e.exec("UPDATE stock SET units = 10")
				tx := e.db.Begin()
				defer tx.Rollback()
				e.ok(upsert(tx))
				e.exec("UPDATE stock SET units = 9")

				var units int
				e.ok(tx.Raw("SELECT units FROM stock").Scan(&units))
				e.ok(tx.Exec("UPDATE stock SET units = units - 1"))
				if e.onMariaDB() { // MySQL opens the snapshot to read its catalog
					e.same(units, 9)
				}
			})
		}
	})
}

func TestLookupsBlockNoOtherRow(t *testing.T) {
	on(t, "mysql", func(e env) {
		e.upsertTables()
		for name, upsert := range upserts {
			if !e.onMariaDB() && !strings.HasPrefix(name, "new") {
				continue // on MySQL, an INSERT that collides blocks other inserts by itself
			}
			e.run(name, func(e env) {
				tx := e.db.Begin()
				defer tx.Rollback()
				e.ok(upsert(tx))

				other := e.db.Begin()
				defer other.Rollback()
				e.ok(other.Exec("SET innodb_lock_wait_timeout = 1"))
				for _, row := range []any{&Post{}, &Tag{Name: "z"}, &Label{Name: "z"}, &Badge{Name: "z"}} {
					e.ok(other.Create(row))
				}
				e.ok(other.Exec("UPDATE tags SET name = 'y' WHERE id = 2"))
			})
		}
	})
}

func TestInsertIgnoreSharesItsRow(t *testing.T) {
	on(t, "mysql", func(e env) {
		e.upsertTables()
		transactions := 2
		if !e.onMariaDB() {
			transactions = 1 // MySQL's first INSERT would block the second by itself
		}
		for range transactions {
			tx := e.db.Begin()
			defer tx.Rollback()
			e.ok(tx.Exec("SET innodb_lock_wait_timeout = 1"))
			tag := Tag{Name: "a"}
			e.ok(tx.Clauses(insertIgnore).Create(&tag))
			e.same(tag.ID, sqltype.ID(1))
		}
	})
}

// With innodb_snapshot_isolation, MariaDB itself refuses some of these upserts.
// The plugin must refuse no other, so each is first tried with no model.
func TestUpsertSeesARowCommittedMeanwhile(t *testing.T) {
	on(t, "postgres mysql", func(e env) {
		e.migrate(&Tag{})
		conflicts := []clause.Expression{doNothing}
		if e.db.Name() == "mysql" {
			conflicts = append(conflicts, insertIgnore)
		}
		// afterTheirs runs upsert in a transaction whose snapshot lacks their rows.
		afterTheirs := func(upsert func(tx *gorm.DB) *gorm.DB) error {
			e.exec("DELETE FROM tags")
			tx := e.db.Begin()
			defer tx.Rollback()
			e.ok(tx.Find(&[]Tag{}))
			e.ok(e.db.Create(&[]Tag{{ID: base + 101, Name: "a"}, {ID: base + 102, Name: "b"}}))
			return upsert(tx).Error
		}
		for _, conflict := range conflicts {
			for _, ours := range []Tag{{Name: "a"}, {ID: base + 102, Name: "other"}} {
				want := max(ours.ID, base+101)
				withoutPlugin := afterTheirs(func(tx *gorm.DB) *gorm.DB {
					if _, ignore := conflict.(clause.Insert); ignore || e.db.Name() != "mysql" {
						columns := map[string]any{"id": ours.ID, "name": ours.Name}
						return tx.Table("tags").Clauses(conflict).Create(columns)
					}
					return tx.Exec("INSERT INTO tags VALUES (?, ?) ON DUPLICATE KEY UPDATE id = id", ours.ID, ours.Name)
				})
				err := afterTheirs(func(tx *gorm.DB) *gorm.DB { return tx.Clauses(conflict).Create(&ours) })
				if withoutPlugin != nil {
					e.same(snapshotIsolation(e, e.db.ConnPool), "ON")
					e.same(fmt.Sprint(err), withoutPlugin.Error())
					continue
				}
				e.check(err)
				e.same(ours.ID, want)
			}
		}
	})
}
