package gorm_test

import (
	"database/sql/driver"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type (
	PlainKey  struct{ sqltype.ID }
	SealedKey struct{ opaque.ID }
	NestedKey struct{ SealedKey }
	NullKey   struct{ opaque.NullID }
)

// Team, Player and Crest are models whose keys and references have the type K.
type Team[K any] struct {
	ID      K
	Name    string      `gorm:"size:50;unique"`
	Players []Player[K] `gorm:"foreignKey:TeamID"`
	Crest   *Crest[K]   `gorm:"polymorphic:Owner"`
}

type Player[K any] struct {
	ID     K `gorm:"default:null"` // so that GORM reads the key back
	TeamID K
	Team   *Team[K] `gorm:"foreignKey:TeamID"`
}

type Crest[K any] struct {
	ID        K
	OwnerID   K
	OwnerType string
}

func (Team[K]) TableName() string   { return "teams" }
func (Player[K]) TableName() string { return "players" }
func (Crest[K]) TableName() string  { return "crests" }

// number returns what the database is sent for a key.
func number(key any) sqltype.ID {
	value, _ := driver.DefaultParameterConverter.ConvertValue(key)
	n, _ := value.(int64)
	return sqltype.ID(n)
}

func TestKeysOfAnyIDType(t *testing.T) {
	t.Parallel()
	t.Run("opaque.ID", testKeyType[opaque.ID])
	t.Run("*opaque.ID", testKeyType[*opaque.ID])
	t.Run("opaque.NullID", testKeyType[opaque.NullID])
	t.Run("embeds sqltype.ID", testKeyType[PlainKey])
	t.Run("embeds opaque.ID", testKeyType[SealedKey])
	t.Run("pointer to a struct", testKeyType[*PlainKey])
	t.Run("embeds a struct", testKeyType[NestedKey])
	t.Run("embeds opaque.NullID", testKeyType[NullKey])
}

func testKeyType[K any](t *testing.T) {
	on(t, all, func(e env) {
		models := []any{&Team[K]{}, &Player[K]{}, &Crest[K]{}}
		e.migrate(models...)
		e.migratesNothing(models...)
		e.check(gormplugin.Check(e.db, models...))
		for name, test := range map[string]func(env){
			"create":       createsWithKey[K],
			"upsert":       upsertsWithKey[K],
			"associations": associatesWithKey[K],
			"conditions":   findsWithKey[K],
		} {
			e.exec("DELETE FROM crests", "DELETE FROM players", "DELETE FROM teams")
			e.run(name, test)
		}
	})
}

func createsWithKey[K any](e env) {
	teams := make([]Team[K], 12)
	for i := range teams {
		teams[i].Name = string(rune('a' + i))
	}
	e.ok(e.db.Create(&teams[0]))
	e.ok(e.db.Save(&teams[1]))
	e.ok(e.db.Select("Name").Create(&teams[2]))
	e.ok(e.db.FirstOrCreate(&teams[3], "name = ?", "d"))
	e.check(gorm.G[Team[K]](e.db).Create(e.Context(), &teams[4]))
	e.ok(e.db.Create([]*Team[K]{&teams[5]}))
	e.ok(e.db.Create((*[1]Team[K])(teams[6:])))
	e.ok(e.db.Save(teams[7:9]))
	e.ok(e.db.Session(&gorm.Session{SkipHooks: true}).CreateInBatches(teams[9:], 2))
	maps := []map[string]any{{"name": "x"}, {"name": "y", "id": *new(K)}, {"name": "z"}}
	e.ok(e.db.Model(&Team[K]{}).Create(maps[0]))
	e.ok(e.db.Model(&Team[K]{}).Create(maps[1:]))

	var want []sqltype.ID
	for _, team := range teams {
		want = append(want, number(team.ID))
	}
	for _, columns := range maps {
		want = append(want, number(columns["id"]))
	}
	e.stored("SELECT id FROM teams ORDER BY name", want...)

	e.ok(e.db.Save(&teams[0]))
	e.same(number(teams[0].ID), want[0])
}

func upsertsWithKey[K any](e env) {
	stored := Team[K]{Name: "b"}
	e.ok(e.db.Create(&stored))
	for _, conflict := range []clause.OnConflict{doNothing, {Columns: target("name"), UpdateAll: true}} {
		e.exec("DELETE FROM players", "DELETE FROM teams WHERE name <> 'b'")
		teams := []Team[K]{{Name: "a"}, {Name: "b", Players: []Player[K]{{}}}}
		e.ok(e.db.Clauses(conflict).Create(&teams))
		columns := map[string]any{"name": "b"}
		e.ok(e.db.Model(&Team[K]{}).Clauses(conflict).Create(columns))
		e.stored("SELECT id FROM teams ORDER BY name", number(teams[0].ID), number(teams[1].ID))
		e.stored("SELECT team_id FROM players", number(stored.ID))
		e.same(number(columns["id"]), number(stored.ID))
	}

	moved := Team[K]{Name: "b"}
	move := clause.OnConflict{Columns: target("name"), DoUpdates: clause.Assignments(map[string]any{"name": "z"})}
	e.fails(e.db.Clauses(move).Create(&moved), gormplugin.ErrUpsert, "")
	e.same(number(moved.ID), sqltype.ID(0))
}

func associatesWithKey[K any](e env) {
	team := Team[K]{Name: "a", Players: []Player[K]{{}}, Crest: &Crest[K]{}}
	e.ok(e.db.Create(&team))
	e.check(e.db.Model(&team).Association("Players").Append(&Player[K]{}))
	joiner := Player[K]{Team: &Team[K]{Name: "a"}}
	e.ok(e.db.Create(&joiner))
	id := number(team.ID)
	e.stored("SELECT team_id FROM players UNION ALL SELECT owner_id FROM crests", id, id, id, id)
	e.stored("SELECT id FROM players ORDER BY id",
		number(team.Players[0].ID), number(team.Players[1].ID), number(joiner.ID))

	var loaded Team[K]
	e.ok(e.db.Preload("Players.Team").Joins("Crest").First(&loaded, team.ID))
	e.same(len(loaded.Players), 3)
	e.same(number(loaded.Players[2].Team.ID), id)
	e.same(number(loaded.Crest.ID), number(team.Crest.ID))

	e.check(e.db.Model(&team).Association("Players").Delete(&team.Players[0]))
	e.check(e.db.Model(&team).Association("Players").Replace(&joiner))
	e.stored("SELECT id FROM players WHERE team_id IS NOT NULL", number(joiner.ID))
}

func findsWithKey[K any](e env) {
	teams := []Team[K]{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}
	e.ok(e.db.Create(&teams))
	b, c := teams[1].ID, teams[2].ID
	names := func(db *gorm.DB, conditions ...any) string { return teamNames[K](e, db, conditions...) }
	e.same(names(e.db, b), "b")
	e.same(names(e.db, "id = ?", b), "b")
	e.same(names(e.db, &Team[K]{ID: b}), "b")
	e.same(names(e.db, map[string]any{"id": b}), "b")
	e.same(names(e.db, "id IN ?", []K{b, c}), "bc")
	e.same(names(e.db, map[string]any{"id": []K{b, c}}), "bc")
	// Two conditions on the key must both hold, though they look much like a list.
	e.same(names(e.db.Where(e.db.Where(&Team[K]{ID: b}).Where(&Team[K]{ID: c}))), "")

	e.ok(e.db.Delete(&Team[K]{}, b))
	e.same(names(e.db), "acd")
}

func TestASliceOfKeysIsAList(t *testing.T) {
	t.Parallel()
	t.Run("opaque.ID", testSliceOfKeys[opaque.ID])
	t.Run("embeds sqltype.ID", testSliceOfKeys[PlainKey])
	t.Run("embeds opaque.ID", testSliceOfKeys[SealedKey])
	t.Run("pointer to a struct", testSliceOfKeys[*PlainKey])
}

func testSliceOfKeys[K any](t *testing.T) {
	on(t, all, func(e env) {
		e.migrate(&Team[K]{})
		teams := []Team[K]{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}}
		e.ok(e.db.Create(&teams))
		var keys []K
		e.ok(e.db.Model(&Team[K]{}).Where("name IN ('b', 'c')").Order("name").Pluck("id", &keys))
		e.same(teamNames[K](e, e.db, keys[:1]), "b")
		e.same(teamNames[K](e, e.db, keys), "bc")
		e.same(teamNames[K](e, e.db.Not(keys)), "ad")
		e.same(teamNames[K](e, e.db.Where("name = 'a'").Or(keys)), "abc")
		e.ok(e.db.Delete(&Team[K]{}, keys))
		e.same(teamNames[K](e, e.db), "ad")
	})
}

// teamNames returns the names of the teams that a query finds, run together.
func teamNames[K any](e env, db *gorm.DB, conditions ...any) string {
	var found []Team[K]
	e.ok(db.Order("name").Find(&found, conditions...))
	var names strings.Builder
	for _, team := range found {
		names.WriteString(team.Name)
	}
	return names.String()
}

func TestManyToManyWithKeysOfTwoTypes(t *testing.T) {
	type (
		Genre struct {
			ID   opaque.ID
			Name string `gorm:"size:50;unique"`
		}
		Film struct {
			ID     PlainKey
			Genres []Genre `gorm:"many2many:film_genres"`
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Film{})
		e.migratesNothing(&Film{})
		films := []Film{{Genres: []Genre{{Name: "a"}}}, {Genres: []Genre{{Name: "a"}, {Name: "b"}}}}
		e.ok(e.db.Create(&films))
		a, b := films[0].Genres[0].ID.Number(), films[1].Genres[1].ID.Number()
		e.stored("SELECT genre_id FROM film_genres ORDER BY film_id, genre_id", a, a, b)

		var loaded Film
		e.ok(e.db.Preload("Genres").First(&loaded, films[1].ID))
		e.same(len(loaded.Genres), 2)
		e.check(e.db.Model(&loaded).Association("Genres").Replace(&Genre{Name: "b"}))
		e.stored("SELECT genre_id FROM film_genres ORDER BY film_id", a, b)
		e.fails(e.db.Omit("Genres.*").Create(&Film{Genres: []Genre{{}}}), gorm.ErrPrimaryKeyRequired, "GenreID is zero")
	})
}

func TestGeneratedColumnsOfAnyIDType(t *testing.T) {
	type Receipt struct {
		ID     uint
		Sealed opaque.ID     `snowkey:"generate"`
		Absent opaque.NullID `snowkey:"generate"`
		Named  *PlainKey     `snowkey:"generate"`
	}
	on(t, all, func(e env) {
		e.migrate(&Receipt{})
		receipt := Receipt{Absent: opaque.NullID{Valid: true}}
		e.ok(e.db.Create(&receipt))
		e.stored("SELECT sealed FROM receipts UNION ALL SELECT absent FROM receipts "+
			"UNION ALL SELECT named FROM receipts",
			receipt.Sealed.Number(), receipt.Absent.ID.Number(), receipt.Named.ID)
	})
}

// Boxed holds its ID in a named field, where the plugin does not look.
type Boxed struct{ Number sqltype.ID }

func (b Boxed) Value() (driver.Value, error) { return b.Number.Value() }
func (b *Boxed) Scan(src any) error          { return b.Number.Scan(src) }

func TestAKeyThatCannotBeFilledIsRefused(t *testing.T) {
	type (
		DerivedID sqltype.ID
		Box       struct {
			ID Boxed `gorm:"autoIncrement:false"`
		}
		Derived struct {
			ID DerivedID `gorm:"autoIncrement:false"`
		}
		Level struct {
			ID DerivedID `gorm:"autoIncrement:false" snowkey:"-"`
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Box{}, &Derived{}, &Level{})
		e.fails(e.db.Create(&Box{}), gorm.ErrPrimaryKeyRequired, "embeds sqltype.ID or opaque.ID")
		e.fails(e.db.Create(&[]Derived{{ID: 1}, {}}), gorm.ErrPrimaryKeyRequired, `snowkey:"generate"`)
		e.stored("SELECT id FROM boxes UNION ALL SELECT id FROM deriveds")
		e.ok(e.db.Create(&Box{ID: Boxed{base + 1}}))
		e.ok(e.db.Create(&Level{}))
		e.stored("SELECT id FROM boxes", base+1)
	})
}

func TestMixedUpKeysDoNotCompile(t *testing.T) {
	t.Parallel()
	out, err := exec.CommandContext(t.Context(), "go", "build", "./testdata/mixedup").CombinedOutput()
	if _, failed := errors.AsType[*exec.ExitError](err); !failed {
		t.Fatalf("go build gave %v, want it to fail\n%s", err, out)
	}
	for _, want := range []string{
		"as UserID value in struct literal", "as OrderID value in argument", "mismatched types",
	} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the compiler did not say %q:\n%s", want, out)
		}
	}
}

// GORM takes a slice of structs for one of models, whose field ID the column "id" would fill.
func TestPluckIntoNullIDs(t *testing.T) {
	on(t, "sqlite", func(e env) {
		e.exec("CREATE TABLE plucked (id bigint)", "INSERT INTO plucked VALUES (7)")
		var (
			plain  []sqltype.NullID
			sealed []opaque.NullID
		)
		e.ok(e.db.Table("plucked").Pluck("id", &plain))
		e.ok(e.db.Table("plucked").Pluck("id", &sealed))
		e.same(plain[0], sqltype.NullID{ID: 7, Valid: true})
		e.same(sealed[0], opaque.NullID{ID: opaque.Of(7), Valid: true})
	})
}
