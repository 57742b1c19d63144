package gorm_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Shop has a relation of every kind, each with its reference in a text field.
type Shop struct {
	ID       sqltype.ID
	Name     string
	ChainID  *string
	Chain    *Chain
	Till     *Till
	Shelves  []Shelf
	Reviews  []Review  `gorm:"polymorphic:Owner"`
	Sign     *Sign     `gorm:"polymorphic:Owner"`
	Products []Product `gorm:"many2many:listings"`
}

type (
	Chain struct{ ID PlainKey }
	Till  struct {
		ID     sqltype.ID
		ShopID *string
	}
	Shelf struct {
		ID     sqltype.ID
		ShopID string
	}
	Review struct {
		ID        sqltype.ID
		OwnerID   string
		OwnerType string
	}
	Sign struct {
		ID        sqltype.ID
		OwnerID   sql.NullString
		OwnerType string
	}
	Product struct{ ID sqltype.ID }
	Listing struct {
		ShopID    string `gorm:"primaryKey"`
		ProductID string `gorm:"primaryKey"`
	}
)

// onShops runs test with the references in bigint columns, and again in text ones.
func onShops(t *testing.T, test func(env)) {
	t.Parallel()
	for _, dataType := range []string{"bigint", "varchar(36)"} {
		t.Run(dataType, func(t *testing.T) {
			on(t, all, func(e env) {
				e.check(e.db.SetupJoinTable(&Shop{}, "Products", &Listing{}))
				for _, table := range []string{
					"chains (id bigint PRIMARY KEY)",
					"products (id bigint PRIMARY KEY)",
					"shops (id bigint PRIMARY KEY, name text, chain_id " + dataType + ")",
					"tills (id bigint PRIMARY KEY, shop_id " + dataType + ")",
					"shelves (id bigint PRIMARY KEY, shop_id " + dataType + ")",
					"reviews (id bigint PRIMARY KEY, owner_type text, owner_id " + dataType + ")",
					"signs (id bigint PRIMARY KEY, owner_type text, owner_id " + dataType + ")",
					// GORM joins this table to a key, so its columns are always bigints.
					"listings (shop_id bigint, product_id bigint, PRIMARY KEY (shop_id, product_id))",
				} {
					e.exec("CREATE TABLE " + table)
				}
				test(e)
			})
		})
	}
}

func fullShop() Shop {
	return Shop{
		Chain: &Chain{}, Till: &Till{}, Sign: &Sign{},
		Shelves: []Shelf{{}}, Reviews: []Review{{}}, Products: []Product{{}},
	}
}

// referencesAre checks every reference to the shops, in the structs and in the tables.
func (e env) referencesAre(shops ...Shop) {
	e.Helper()
	var ids, chains, products []sqltype.ID
	for _, shop := range shops {
		e.same(*shop.ChainID, shop.Chain.ID.String())
		for _, text := range []string{
			*shop.Till.ShopID, shop.Shelves[0].ShopID, shop.Reviews[0].OwnerID, shop.Sign.OwnerID.String,
		} {
			e.same(text, shop.ID.String())
		}
		ids = append(ids, shop.ID)
		chains = append(chains, shop.Chain.ID.ID)
		products = append(products, shop.Products[0].ID)
	}
	e.stored("SELECT chain_id FROM shops ORDER BY id", chains...)
	e.stored("SELECT product_id FROM listings ORDER BY shop_id", products...)
	for table, column := range map[string]string{
		"tills": "shop_id", "shelves": "shop_id", "listings": "shop_id", "reviews": "owner_id", "signs": "owner_id",
	} {
		e.stored(fmt.Sprintf("SELECT %[2]s FROM %[1]s WHERE %[2]s IS NOT NULL ORDER BY %[2]s", table, column), ids...)
	}
}

func (e env) emptyShops() {
	for _, table := range []string{"shops", "tills", "shelves", "listings", "reviews", "signs"} {
		e.exec("DELETE FROM " + table)
	}
}

func TestTextReferencesAreWrittenInDecimal(t *testing.T) {
	// Each way gives a stored shop the associations of parts.
	associate := func(use func(*gorm.Association, ...any) error) func(env, *Shop, Shop) {
		return func(e env, shop *Shop, parts Shop) {
			for name, value := range map[string]any{
				"Chain": parts.Chain, "Till": parts.Till, "Sign": parts.Sign,
				"Shelves": &parts.Shelves[0], "Reviews": &parts.Reviews[0], "Products": &parts.Products[0],
			} {
				e.check(use(e.db.Model(shop).Association(name), value))
			}
		}
	}
	ways := map[string]func(e env, shop *Shop, parts Shop){
		"Append":  associate((*gorm.Association).Append),
		"Replace": associate((*gorm.Association).Replace),
		"Save": func(e env, shop *Shop, parts Shop) {
			parts.ID = shop.ID
			*shop = parts
			e.ok(e.db.Save(shop))
		},
		"Updates": func(e env, shop *Shop, parts Shop) {
			parts.ID = shop.ID
			*shop = parts
			e.ok(e.db.Session(&gorm.Session{FullSaveAssociations: true}).Updates(shop))
		},
		"Updates with a map": func(e env, shop *Shop, parts Shop) {
			parts.ID = shop.ID
			*shop = parts
			e.ok(e.db.Model(shop).Updates(map[string]any{"name": "new"}))
		},
	}
	onShops(t, func(e env) {
		one, batch := fullShop(), []Shop{fullShop(), fullShop()}
		e.ok(e.db.Create(&one))
		e.ok(e.db.Create(&batch))
		e.referencesAre(one, batch[0], batch[1])
		for name, way := range ways {
			e.run(name, func(e env) {
				e.emptyShops()
				var shop Shop
				e.ok(e.db.Create(&shop))
				way(e, &shop, fullShop())
				e.referencesAre(shop)
			})
		}
	})
}

// The two shops have neighbouring IDs, which MySQL cannot tell apart as floats.
func TestTextReferencesFindOnlyTheirOwnRows(t *testing.T) {
	onShops(t, func(e env) {
		shops := []Shop{fullShop(), fullShop()}
		e.ok(e.db.Create(&shops))
		var loaded []Shop
		e.ok(e.db.Preload(clause.Associations).Order("id").Find(&loaded))
		e.referencesAre(loaded...)
		var first Shop
		e.ok(e.db.Preload(clause.Associations).First(&first))
		e.referencesAre(first, shops[1])

		var reviews []Review
		e.check(e.db.Model(&first).Association("Reviews").Find(&reviews))
		e.same(slices.Equal(reviews, first.Reviews), true)
		for _, name := range []string{"Chain", "Till", "Sign", "Shelves", "Reviews", "Products"} {
			association := e.db.Model(&first).Association(name)
			e.same(association.Count(), int64(1))
			e.check(association.Error)
		}

		// Another shop's rows are not this one's to remove.
		e.check(e.db.Model(&first).Association("Shelves").Delete(first.Shelves[0], shops[1].Shelves[0]))
		e.check(e.db.Model(&first).Association("Products").Delete(first.Products[0], shops[1].Products[0]))
		e.check(e.db.Model(&first).Association("Reviews").Clear())
		e.check(e.db.Model(&first).Association("Chain").Delete(first.Chain))
		e.stored("SELECT chain_id FROM shops WHERE chain_id IS NOT NULL", shops[1].Chain.ID.ID)
		e.ok(e.db.Select("Till", "Sign").Delete(&first))
		e.referencesAre(shops[1])
	})
}

func TestTextReferencesSetByHand(t *testing.T) {
	onShops(t, func(e env) {
		shops := []Shop{{}, {}}
		e.ok(e.db.Create(&shops))
		first, second := shops[0].ID, shops[1].ID

		var found, spoiled Shelf
		e.ok(e.db.FirstOrCreate(&found, map[string]any{"shop_id": first}))
		e.same(found.ShopID, first.String())
		assignments := map[string]any{"shop_id": second}
		e.ok(e.db.Model(&found).Updates(assignments))
		e.same(found.ShopID, second.String())
		e.same(assignments["shop_id"], second)
		e.check(e.db.Model(&shops[0]).Association("Shelves").Append(map[string]any{}))

		e.fails(e.db.Attrs(assignments).FirstOrCreate(&spoiled, "1 = 0"), gorm.ErrInvalidField, "ShopID holds")
		e.stored("SELECT shop_id FROM shelves ORDER BY id", second, first)
	})
}

// MariaDB and SQLite forgive an integer where MySQL does not, so the SQL itself is checked.
func TestConditionsOnTextFieldsAreText(t *testing.T) {
	type (
		Line struct {
			ID                 sqltype.ID
			BillRegion, BillID string
		}
		Bill struct {
			Region string     `gorm:"primaryKey"`
			ID     sqltype.ID `gorm:"primaryKey"`
			Lines  []Line     `gorm:"foreignKey:BillRegion,BillID;references:Region,ID"`
		}
	)
	on(t, "sqlite", func(e env) {
		dry := e.db.Session(&gorm.Session{DryRun: true})
		shared := dry.Where(map[string]any{"shop_id": base, "id": base}).Session(&gorm.Session{})
		for _, c := range []struct {
			result *gorm.DB
			want   []any
		}{
			{shared.Find(&[]Shelf{}), []any{base, base.String()}},
			{shared.Find(&[]Card{}), []any{base, base}},
			{dry.Not("shop_id", base).Or("shop_id", base).Delete(&Shelf{}), []any{base.String(), base.String()}},
		} {
			e.ok(c.result)
			e.same(fmt.Sprintf("%#v", c.result.Statement.Vars), fmt.Sprintf("%#v", c.want))
		}
		var lines []Line
		association := dry.Model(&Bill{Region: "a", ID: 7}).Association("Lines")
		queries := e.during(func() { e.check(association.Find(&lines)) }, "SELECT")
		_, list, _ := strings.Cut(strings.ReplaceAll(queries[0], `"`, "'"), " IN ")
		e.same(list, "(('a','7'))")
	})
}

func TestTextReferencesFromManyGoroutines(t *testing.T) {
	onShops(t, func(e env) {
		shops, errs := make([]Shop, 4), make([]error, 8)
		var wg sync.WaitGroup
		for i := range shops {
			shops[i] = fullShop()
			wg.Go(func() { errs[i] = e.db.Create(&shops[i]).Error })
			wg.Go(func() { errs[4+i] = e.db.Find(&[]Review{}).Error })
		}
		wg.Wait()
		e.check(errors.Join(errs...))
		slices.SortFunc(shops, func(a, b Shop) int { return cmp.Compare(a.ID, b.ID) })
		e.referencesAre(shops...)
	})
}

func TestReferencesThatWouldHarmTheKeyAreRefused(t *testing.T) {
	type (
		Secret struct {
			ID      SealedKey
			Reviews []Review `gorm:"polymorphic:Owner"`
		}
		Vault   struct{ ID opaque.ID }
		Deposit struct {
			ID      opaque.ID
			VaultID *string
			Vault   *Vault
		}
		Narrow struct {
			ID    sqltype.ID
			TagID uint32
			Tag   *Tag
		}
	)
	on(t, all, func(e env) {
		e.migrate(&Secret{}, &Review{}, &Deposit{}, &Narrow{})
		for says, model := range map[string]any{
			"Review.OwnerID has the type string, which would show clients":   &Secret{Reviews: []Review{{}}},
			"Deposit.VaultID has the type *string, which would show clients": &Deposit{Vault: &Vault{}},
			"Narrow.TagID has the type uint32, which would lose digits":      &Narrow{Tag: &Tag{}},
		} {
			db := e.db.Session(&gorm.Session{SkipDefaultTransaction: true})
			e.fails(db.Create(model), gorm.ErrUnsupportedRelation, says)
			e.fails(db.Save(model), gorm.ErrUnsupportedRelation, says)
			e.fails(db.Preload(clause.Associations).Find(model), gorm.ErrUnsupportedRelation, says)
			e.faults(gormplugin.Check(db, model), says)
		}
		e.stored("SELECT id FROM secrets UNION ALL SELECT id FROM vaults UNION ALL SELECT id FROM tags")
	})
}
