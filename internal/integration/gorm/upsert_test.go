package gorm_test

import (
	"fmt"
	"sync"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

var doNothing = clause.OnConflict{DoNothing: true}

func target(names ...string) (columns []clause.Column) {
	for _, name := range names {
		columns = append(columns, clause.Column{Name: name})
	}
	return columns
}

func where(sql string) clause.Where { return clause.Where{Exprs: []clause.Expression{gorm.Expr(sql)}} }

func TestUpsertAdoptsTheStoredRow(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		stored := User{Email: "b"}
		e.ok(e.db.Create(&stored))
		// A soft-deleted row still holds its unique values.
		e.ok(e.db.Delete(&stored))
		ignore := map[string]clause.Expression{
			"postgres": doNothing, "mysql": clause.Insert{Modifier: "IGNORE"}, "sqlite": clause.Insert{Modifier: "OR IGNORE"},
		}
		rename := clause.AssignmentColumns([]string{"name"})
		for name, conflict := range map[string]clause.Expression{
			"nothing":         doNothing,
			"nothing, named":  clause.OnConflict{Columns: target("email"), DoNothing: true},
			"update":          clause.OnConflict{Columns: target("email"), DoUpdates: rename},
			"update, refused": clause.OnConflict{Columns: target("email"), DoUpdates: rename, Where: where("1 = 0")},
			"update all":      clause.OnConflict{Columns: target("email"), UpdateAll: true},
			"ignore":          ignore[e.db.Name()],
		} {
			e.run(name, func(e env) {
				db := e.db.Clauses(conflict).Session(&gorm.Session{})
				e.exec("DELETE FROM posts", "DELETE FROM users WHERE email <> 'b'")
				one := User{Email: "b", Posts: []Post{{}}}
				e.ok(db.Create(&one))
				batch := []User{{Email: "a"}, {Email: "b", Posts: []Post{{}}}, {Email: "c"}}
				e.ok(db.Create(&batch))
				single := map[string]any{"email": "b", "name": ""}
				maps := []map[string]any{{"email": "b", "name": ""}, {"email": "d", "name": ""}}
				e.ok(db.Model(&User{}).Create(single))
				e.ok(db.Model(&User{}).Create(maps))
				preset := User{Model: gormplugin.Model{ID: base + 1e6}, Email: "b"}
				e.ok(db.Create(&preset))

				for _, id := range []sqltype.ID{one.ID, batch[1].ID, idOf(single), idOf(maps[0]), preset.ID} {
					e.same(id, stored.ID)
				}
				e.stored("SELECT id FROM users ORDER BY email", batch[0].ID, stored.ID, batch[2].ID, idOf(maps[1]))
				e.stored("SELECT user_id FROM posts", stored.ID, stored.ID)
			})
		}
	})
}

func TestExistingUniqueAssociations(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		tag, company := Tag{Name: "go"}, Company{Name: "acme"}
		e.ok(e.db.Create(&tag))
		e.ok(e.db.Create(&company))
		u := User{Company: &Company{Name: "acme"}, Posts: []Post{
			{Tags: []*Tag{{Name: "sql"}, {Name: "go"}}},
			{Tags: []*Tag{{Name: "sql"}, &tag}},
		}}
		e.ok(e.db.Create(&u))
		sql := u.Posts[0].Tags[0].ID
		e.stored("SELECT company_id FROM users", company.ID)
		e.stored("SELECT id FROM tags ORDER BY name", u.Posts[0].Tags[1].ID, u.Posts[1].Tags[0].ID)
		e.stored("SELECT tag_id FROM post_tags ORDER BY post_id, tag_id", tag.ID, sql, tag.ID, sql)

		e.check(e.db.Model(&u.Posts[0]).Association("Tags").Replace(&Tag{Name: "go"}))
		e.stored("SELECT tag_id FROM post_tags ORDER BY post_id, tag_id", tag.ID, tag.ID, sql)
	})
}

type Label struct {
	ID   sqltype.ID
	Name string `gorm:"size:50;unique"`
}

func (*Label) BeforeCreate(tx *gorm.DB) error {
	tx.Statement.AddClause(clause.OnConflict{Columns: target("name"), DoNothing: true})
	return nil
}

func TestUpsertAddedByAHook(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(&Label{})
		first, second := Label{Name: "a"}, Label{Name: "a"}
		e.ok(e.db.Create(&first))
		e.ok(e.db.Create(&second))
		e.stored("SELECT id FROM labels", second.ID)
	})
}

func TestQueryCounts(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		tags := func(n int) []*Tag {
			list := make([]*Tag, n)
			for i := range list {
				list[i] = &Tag{Name: fmt.Sprintf("%04d", i)}
			}
			return list
		}
		count := func(db *gorm.DB, dest any) int { return e.lookups(func() { e.ok(db.Create(dest)) }) }
		existing := tags(2)
		e.same(count(e.db, existing), 0)
		e.same(count(e.db, &Post{Tags: existing}), 0)
		children := count(e.db, &User{Posts: []Post{{Tags: []*Tag{{Name: "new"}}}}})
		// The indexes of both tables, and the keys of the one with a unique name.
		e.same(children, map[string]int{"mysql": 3}[e.db.Name()])

		// Which keys exist (not on MySQL), the indexes, the columns, and the one index.
		want := 4
		if e.db.Name() == "mysql" {
			want = 3
		}
		for _, n := range []int{3, 600, 1000} {
			batch := tags(n)
			e.same(count(e.db.Clauses(doNothing), batch), want)
			ids := make([]sqltype.ID, n)
			for i, tag := range batch {
				ids[i] = tag.ID
			}
			e.stored("SELECT id FROM tags WHERE name <> 'new' ORDER BY name", ids...)
		}
		if e.db.Name() != "mysql" {
			e.same(count(e.db.Clauses(clause.OnConflict{Columns: target("name"), UpdateAll: true}), tags(1000)), 1)
		}
	})
}

func TestUpsertFailsRatherThanGuess(t *testing.T) {
	type Member struct {
		ID          sqltype.ID
		Email, Name string `gorm:"size:50;unique"`
	}
	on(t, all, func(e env) {
		e.migrate(&Member{})
		members := []Member{{Email: "a", Name: "a"}, {Email: "b", Name: "b"}}
		e.ok(e.db.Create(&members))

		both := []Member{{Email: "new", Name: "new"}, {Email: "a", Name: "b"}}
		e.fails(e.db.Clauses(doNothing).Create(&both), gormplugin.ErrUpsert, "row 1 collides with several")
		moved := Member{Email: "a", Name: "c"}
		move := clause.OnConflict{Columns: target("email"), DoUpdates: clause.Assignments(map[string]any{"email": "z"})}
		e.fails(e.db.Clauses(move).Create(&moved), gormplugin.ErrUpsert, "row 0 was not inserted")
		e.same(both[0].ID+both[1].ID+moved.ID, sqltype.ID(0))
		e.stored("SELECT id FROM members ORDER BY email", members[0].ID, members[1].ID)

		e.fails(e.db.Clauses(doNothing).Create(Member{ID: 1, Email: "a"}), gorm.ErrInvalidValue, "pass a pointer")
		if e.db.Name() != "mysql" {
			// The key is one row's, and the target another's.
			named := Member{ID: members[1].ID, Email: "a", Name: "b"}
			e.ok(e.db.Clauses(clause.OnConflict{Columns: target("email"), DoNothing: true}).Create(&named))
			e.same(named.ID, members[0].ID)
		}
	})
}

func TestUpsertStaysWithinACompositeKey(t *testing.T) {
	type Page struct {
		TenantID sqltype.ID `gorm:"primaryKey"`
		ID       sqltype.ID `gorm:"primaryKey"`
		Slug     string     `gorm:"size:50;unique"`
	}
	on(t, all, func(e env) {
		e.migrate(&Page{})
		pages := []Page{{TenantID: base + 1, Slug: "a"}, {TenantID: base + 1, Slug: "a"}}
		e.ok(e.db.Clauses(doNothing).Create(&pages))
		e.same(pages[1], pages[0])
		e.fails(e.db.Clauses(doNothing).Create(&Page{TenantID: base + 2, Slug: "a"}), gormplugin.ErrUpsert, "")
	})
}

func TestUpsertReadsASecondIDColumn(t *testing.T) {
	type Invoice struct {
		ID     uint
		Public sqltype.ID `gorm:"unique;<-:create" snowkey:"generate"`
		Number int        `gorm:"unique"`
	}
	on(t, all, func(e env) {
		e.migrate(&Invoice{})
		first := Invoice{Number: 1}
		e.ok(e.db.Create(&first))
		byNumber, byKey := []Invoice{{Number: 1}, {Number: 2}}, []Invoice{{ID: first.ID, Number: 3}}
		e.ok(e.db.Clauses(doNothing).Create(&byNumber))
		e.ok(e.db.Save(&byKey))
		e.same(byKey[0].Public, first.Public)
		e.stored("SELECT public FROM invoices ORDER BY id", byNumber[0].Public, byNumber[1].Public)
	})
}

// GORM hands out the rows of RETURNING by position, though some are missing.
func TestUpsertWithReturning(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(&Tag{})
		stored := Tag{Name: "a"}
		e.ok(e.db.Create(&stored))
		returningID := clause.Returning{Columns: target("id")}
		for _, column := range []string{"name", "id"} {
			e.exec("DELETE FROM tags WHERE name <> 'a'")
			tags := []Tag{{Name: "a"}, {Name: "b"}}
			if column == "id" {
				tags[0].ID = stored.ID
			}
			never := clause.OnConflict{Columns: target(column), UpdateAll: true, Where: where("1 = 0")}
			e.ok(e.db.Clauses(returningID, never).Create(&tags))
			e.stored("SELECT id FROM tags ORDER BY name", tags[0].ID, tags[1].ID)
		}
		// Here GORM may drop the skipped rows from the slice.
		skipped, inserted := &Tag{Name: "a"}, &Tag{Name: "c"}
		tags := []*Tag{skipped, inserted}
		e.ok(e.db.Clauses(clause.Returning{}, doNothing).Create(&tags))
		if skipped.ID != 0 {
			tags = append(tags, skipped)
		}
		for _, tag := range append(tags, inserted) {
			e.stored("SELECT id FROM tags WHERE name = '"+tag.Name+"'", tag.ID)
		}
	})
}

func TestConcurrentPostsShareOneTag(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		posts, errs := make([]Post, 8), make([]error, 8)
		var wg sync.WaitGroup
		for i := range posts {
			posts[i].Tags = []*Tag{{Name: "go"}}
			wg.Go(func() { errs[i] = e.db.Create(&posts[i]).Error })
		}
		wg.Wait()
		for i, post := range posts {
			e.check(errs[i])
			e.stored("SELECT id FROM tags", post.Tags[0].ID)
		}
	})
}
