package gorm_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gorm.io/gorm"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

const oldKey = "0190a6f2-7c1e-7abc-8def-0123456789ab"

type Author struct {
	ID sqltype.ID
	gormplugin.Legacy
	Name  string
	Books []Book
}

type Book struct {
	ID sqltype.ID `gorm:"default:snowkey.next_id()"`
	gormplugin.Legacy
	AuthorID sqltype.ID
	Author   *Author
}

// finalized makes the tables as `snowkey migrate finalize` leaves them.
func (e env) finalized(legacyType string) {
	e.exec("CREATE EXTENSION citext", "CREATE DOMAIN old_key AS varchar(36)", "CREATE SCHEMA snowkey",
		"CREATE FUNCTION snowkey.next_id() RETURNS bigint LANGUAGE sql AS 'SELECT 42'",
		"CREATE TABLE authors (legacy_uuid "+legacyType+" CONSTRAINT authors_legacy_uuid_key UNIQUE, name text, "+
			"id bigint NOT NULL DEFAULT snowkey.next_id() PRIMARY KEY)",
		"CREATE TABLE books (legacy_uuid "+legacyType+" CONSTRAINT books_legacy_uuid_key UNIQUE, "+
			"id bigint NOT NULL DEFAULT snowkey.next_id() PRIMARY KEY, "+
			"author_id bigint CONSTRAINT fk_authors_books REFERENCES authors)")
}

func (e env) byKey(text string) *gorm.DB {
	key, err := sqltype.ParseKey(text)
	e.check(err)
	return e.db.Scopes(gormplugin.ByKey(key))
}

func TestFinalizedTables(t *testing.T) {
	t.Parallel()
	for _, legacyType := range []string{"uuid", "text", "varchar(36)", "varchar", "char(36)", "citext", "old_key"} {
		t.Run(legacyType, func(t *testing.T) {
			e := open(t, dialectors["postgres"](t), gorm.Config{})
			e.finalized(legacyType)
			e.migratesNothing(&Author{}, &Book{})

			lower, upper, mixed := oldKey, strings.ToUpper("b"+oldKey[1:]), "cC"+oldKey[2:]
			e.exec(
				fmt.Sprintf("INSERT INTO authors (id, legacy_uuid) VALUES (1, '%s'), (2, '%s'), (3, '%s')", lower, upper, mixed),
				fmt.Sprintf("INSERT INTO books (id, author_id, legacy_uuid) VALUES (4, 1, '%s')", lower))
			for text, want := range map[string]sqltype.ID{
				lower: 1, strings.ToUpper(lower): 1, upper: 2, strings.ToLower(upper): 2, mixed: 3, "2": 2,
			} {
				var found Author
				e.ok(e.byKey(text).First(&found))
				e.same(found.ID, want)
			}
			var book Book
			e.ok(e.byKey(lower).Joins("Author").First(&book))
			e.same(book.Author.LegacyUUID, gormplugin.LegacyUUID(lower))

			// Neither new rows nor a Save that lacks the old key may write the column.
			authors := []Author{{Books: []Book{{}}}, {}}
			e.ok(e.db.Create(&authors))
			e.ok(e.db.Save(&Author{ID: 1, Name: "saved"}))
			e.stored("SELECT id FROM authors WHERE legacy_uuid IS NULL ORDER BY id", authors[0].ID, authors[1].ID)
			e.stored("SELECT id FROM books WHERE legacy_uuid IS NULL", authors[0].Books[0].ID)
		})
	}
}

func TestLegacyColumnOfAnotherTable(t *testing.T) {
	type Old struct {
		ID sqltype.ID
		gormplugin.Legacy
	}
	on(t, "postgres", func(e env) {
		e.exec(`CREATE SCHEMA "Other"`, `CREATE TABLE "Other"."Olds" (id bigint PRIMARY KEY, legacy_uuid text UNIQUE)`)
		e.db = e.db.Table("Other.Olds").Session(&gorm.Session{})
		e.migratesNothing(&Old{})
	})
}

func TestLegacyOnANewDatabase(t *testing.T) {
	type Writer struct {
		ID sqltype.ID
		gormplugin.Legacy
	}
	on(t, all, func(e env) {
		e.migrate(&Writer{})
		e.migratesNothing(&Writer{})
		e.ok(e.db.Create(&[]Writer{{}, {}}))
		e.exec("INSERT INTO writers (id, legacy_uuid) VALUES (9, '" + oldKey + "')")

		var old, young Writer
		e.ok(e.byKey(oldKey).First(&old))
		e.ok(e.byKey((base + 2).String()).First(&young))
		e.same(young, Writer{ID: base + 2})
		out, err := json.Marshal(old)
		e.check(err)
		e.same(string(out), `{"ID":"9"}`)

		for _, db := range []*gorm.DB{e.byKey("0"), e.byKey("f" + oldKey[1:]), e.db.Scopes(gormplugin.ByKey(sqltype.Key{}))} {
			e.fails(db.First(&Writer{}), gorm.ErrRecordNotFound, "")
		}
		// Without the scope, a UUID must not find just any row.
		key, _ := sqltype.ParseKey(oldKey)
		e.fails(e.db.First(&Writer{}, key), gorm.ErrInvalidData, "")
	})
}

func TestByKeyWithKeysOfAnyIDType(t *testing.T) {
	type (
		Plain struct {
			ID PlainKey
			gormplugin.Legacy
		}
		Sealed struct {
			ID SealedKey
			gormplugin.Legacy
		}
	)
	if err := opaque.SetKeys(strings.Repeat("ab", 32)); err != nil {
		t.Fatal(err)
	}
	on(t, all, func(e env) {
		e.migrate(&Plain{}, &Sealed{})
		for _, table := range []string{"plains", "sealeds"} {
			e.exec("INSERT INTO " + table + " (id, legacy_uuid) VALUES (1, NULL), (2, '" + oldKey + "'), (3, NULL)")
		}
		sealed := opaque.Of(3).String()
		for text, want := range map[string]sqltype.ID{"3": 3, oldKey: 2, sealed: 0} {
			var found Plain
			e.ok(e.byKey(text).Find(&found))
			e.same(found.ID.ID, want)
		}
		for text, want := range map[string]sqltype.ID{sealed: 3, strings.ToUpper(sealed): 3, oldKey: 2, "3": 0} {
			var found Sealed
			e.ok(e.byKey(text).Find(&found))
			e.same(found.ID.Number(), want)
		}
		e.same(e.byKey("3").Delete(&Sealed{}).RowsAffected, int64(0))
		e.same(e.byKey(sealed).Delete(&Sealed{}).RowsAffected, int64(1))

		zeros := opaque.ID{}.String()
		e.exec("INSERT INTO sealeds (id, legacy_uuid) VALUES (4, '" + zeros + "')")
		e.same(e.byKey(zeros).Delete(&Sealed{}).RowsAffected, int64(1))
	})
}
