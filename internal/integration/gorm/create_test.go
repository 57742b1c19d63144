package gorm_test

import (
	"context"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/sqltype"
)

// creates are the ways to make notes. Each returns the IDs that its caller holds.
var creates = map[string]func(env) []sqltype.ID{
	"struct": func(e env) []sqltype.ID { return createOne(e, e.db.Create) },
	"Save":   func(e env) []sqltype.ID { return createOne(e, e.db.Save) },
	"Select": func(e env) []sqltype.ID { return createOne(e, e.db.Select("Text").Create) },
	"Omit":   func(e env) []sqltype.ID { return createOne(e, e.db.Omit("Text").Create) },
	"FirstOrCreate": func(e env) []sqltype.ID {
		return createOne(e, func(n any) *gorm.DB { return e.db.FirstOrCreate(n, Note{Text: "new"}) })
	},
	"slice":      func(e env) []sqltype.ID { return createMany(e, e.db.Create) },
	"Save slice": func(e env) []sqltype.ID { return createMany(e, e.db.Save) },
	"batches": func(e env) []sqltype.ID {
		return createMany(e, func(notes any) *gorm.DB { return e.db.CreateInBatches(notes, 2) })
	},
	"array": func(e env) []sqltype.ID {
		var notes [2]Note
		e.ok(e.db.Create(&notes))
		return []sqltype.ID{notes[0].ID, notes[1].ID}
	},
	"pointers": func(e env) []sqltype.ID {
		notes := []*Note{{}, {}}
		e.ok(e.db.Create(notes))
		return []sqltype.ID{notes[0].ID, notes[1].ID}
	},
	"generics": func(e env) []sqltype.ID {
		one, many := Note{}, make([]Note, 2)
		e.check(gorm.G[Note](e.db).Create(e.Context(), &one))
		e.check(gorm.G[Note](e.db).CreateInBatches(e.Context(), &many, 1))
		return []sqltype.ID{one.ID, many[0].ID, many[1].ID}
	},
}

func createOne(e env, create func(any) *gorm.DB) []sqltype.ID {
	var note Note
	e.ok(create(&note))
	if !e.db.Statement.SkipHooks {
		e.same(note.Seen, note.ID)
	}
	return []sqltype.ID{note.ID}
}

func createMany(e env, create func(any) *gorm.DB) []sqltype.ID {
	notes := make([]Note, 3)
	e.ok(create(&notes))
	return []sqltype.ID{notes[0].ID, notes[1].ID, notes[2].ID}
}

func TestEveryWayToCreate(t *testing.T) {
	t.Parallel()
	for name, dialector := range dialectors {
		t.Run(name, func(t *testing.T) {
			plain := open(t, dialector(t), gorm.Config{})
			// Set at Open, this removes callbacks that a plugin might lean on.
			configured := open(t, dialector(t), gorm.Config{SkipDefaultTransaction: true, PrepareStmt: true})
			hookless := plain
			hookless.db = plain.db.Session(&gorm.Session{SkipHooks: true})
			for mode, e := range map[string]env{
				"plain": plain, "prepared with no transaction": configured, "no hooks": hookless,
			} {
				e.migrate(&Note{})
				for way, create := range creates {
					e.run(mode+"/"+way, func(e env) {
						e.exec("DELETE FROM notes")
						e.stored("SELECT id FROM notes ORDER BY id", create(e)...)
					})
				}
			}
		})
	}
}

func TestMaps(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(&Tag{})
		maps := []map[string]any{
			{"name": "a"}, {"Name": "b", "id": nil}, {"name": "c", "id": 0}, {"name": "d"}, {"name": "e", "id": base + 99},
			{"name": "f"}, {"name": "g"},
		}
		byField := map[string]any{"name": "h", "ID": sqltype.ID(0)}
		for _, dest := range []any{maps[0], &maps[1], maps[2:5], new(maps[5:]), byField} {
			e.ok(e.db.Model(&Tag{}).Create(dest))
		}
		var want []sqltype.ID
		for _, m := range maps {
			want = append(want, idOf(m))
		}
		e.stored("SELECT id FROM tags WHERE name < 'h' ORDER BY name", want...)
		e.same(want[4], base+99)
		e.same(byField["ID"], want[6]+1)
		e.same(len(byField), 2)
	})
}

func TestAKeyThatIsSetIsKept(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(&Note{})
		notes := []Note{{}, {ID: base + 99}}
		e.ok(e.db.Create(&notes))
		e.ok(e.db.Save(&notes[0]))
		e.ok(e.db.Save(&Note{ID: base + 100}))
		e.stored("SELECT id FROM notes ORDER BY id", base+1, base+99, base+100)
		e.same(e.gen.calls.Load(), int64(1))

		var found Note
		e.ok(e.db.First(&found, notes[1].ID.String()))
		e.same(found, notes[1])
	})
}

func TestAssociations(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		shared := &Tag{Name: "shared"}
		u := User{
			Email: "ada", Company: &Company{Name: "acme"}, Manager: &User{Email: "boss"}, Card: &Card{}, Photos: []Photo{{}},
			Posts: []Post{{Tags: []*Tag{shared}}, {Tags: []*Tag{shared}}},
		}
		e.ok(e.db.Create(&u))
		e.stored("SELECT company_id FROM users WHERE email = 'ada'", u.Company.ID)
		e.stored("SELECT manager_id FROM users WHERE email = 'ada'", u.Manager.ID)
		e.stored("SELECT id FROM cards", u.Card.ID)
		e.stored("SELECT id FROM photos", u.Photos[0].ID)
		e.stored("SELECT user_id FROM cards UNION ALL SELECT owner_id FROM photos", u.ID, u.ID)
		e.stored("SELECT tag_id FROM post_tags", shared.ID, shared.ID)

		e.check(e.db.Model(&u).Association("Posts").Append(&Post{}))
		u.Posts = append(u.Posts, Post{})
		e.ok(e.db.Save(&u))
		e.stored("SELECT id FROM posts WHERE user_id IS NOT NULL ORDER BY id",
			u.Posts[0].ID, u.Posts[1].ID, u.Posts[2].ID, u.Posts[3].ID)

		var loaded User
		e.ok(e.db.Preload("Posts.Tags").Preload("Manager").Joins("Company").First(&loaded, u.ID))
		e.same(len(loaded.Posts), 4)
		e.same(loaded.Manager.ID, u.Manager.ID)
		e.same(loaded.Company.ID, u.Company.ID)
	})
}

func TestGeneratorErrorInsertsNothing(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		for _, dest := range []any{&[]User{{Email: "a"}, {Email: "b"}}, &User{Posts: []Post{{}}}} {
			e.gen.failAt.Store(e.gen.calls.Load() + 2)
			e.fails(e.db.Create(dest), errGenerator, "generate ID")
			e.stored("SELECT id FROM users")
		}
		e.gen.failAt.Store(0)
		ctx, cancel := context.WithCancel(e.Context())
		cancel()
		e.fails(e.db.WithContext(ctx).Create(&User{}), context.Canceled, "generate ID")
	})
}

type Cleared struct{ ID sqltype.ID }

func (c *Cleared) BeforeCreate(*gorm.DB) error {
	c.ID = 0
	return nil
}

func TestMisuse(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(&Tag{}, &Cleared{})
		tags := e.db.Model(&Tag{}).Session(&gorm.Session{})
		e.fails(e.db.Create(Tag{}), gorm.ErrInvalidValue, "pass a pointer")
		e.fails(e.db.Create([1]Tag{}), gorm.ErrInvalidValue, "pass a pointer")
		e.fails(e.db.Create([]*Tag{{}, nil}), gorm.ErrInvalidData, "row 1")
		e.fails(e.db.Create((*Tag)(nil)), gorm.ErrInvalidValue, "")
		e.fails(e.db.Create([]Tag{}), gorm.ErrEmptySlice, "")
		e.fails(tags.Create(map[string]any(nil)), gorm.ErrInvalidData, "nil")
		e.fails(tags.Create(&Note{}), gorm.ErrInvalidData, "Note")
		e.fails(tags.Create([]any{&Tag{}}), gorm.ErrInvalidData, "pass the model")
		e.fails(tags.Create(map[string]string{}), gorm.ErrInvalidData, "pass the model")
		e.fails(e.db.Omit("ID").Create(&Tag{}), gorm.ErrPrimaryKeyRequired, "Omit")
		e.fails(e.db.Create(&Cleared{}), gorm.ErrPrimaryKeyRequired, "cleared")
		e.stored("SELECT id FROM tags UNION ALL SELECT id FROM cleareds")
	})
}

func TestDryRunShowsTheKey(t *testing.T) {
	on(t, all, func(e env) {
		result := e.db.Session(&gorm.Session{DryRun: true}).Clauses(clause.OnConflict{DoNothing: true}).Create(&Tag{})
		e.ok(result)
		e.same(result.Statement.Vars[0], base+1)
	})
}

func TestAutoMigrate(t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(blog...)
		for table, name := range map[string]string{"users": "id", "tags": "id", "posts": "user_id", "post_tags": "tag_id"} {
			columns, err := e.db.Migrator().ColumnTypes(table)
			e.check(err)
			var dataType string
			for _, c := range columns {
				if serial, _ := c.AutoIncrement(); c.Name() == name && !serial {
					dataType, _ = c.ColumnType()
				}
			}
			if dataType != "bigint" && dataType != "bigint(20)" {
				e.Errorf("%s.%s is not a plain bigint: %q", table, name, dataType)
			}
		}
		e.migratesNothing(blog...)
	})
}
