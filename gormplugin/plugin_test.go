package gormplugin_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/utils/tests"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/sqltype"
)

// The tests that need a database are in internal/integration/gorm.

// dryRun opens GORM with no database: it builds statements and sends none.
func dryRun() *gorm.DB {
	db, _ := gorm.Open(tests.DummyDialector{}, &gorm.Config{DryRun: true, SkipDefaultTransaction: true, Logger: logger.Discard})
	return db
}

type fixed sqltype.ID

func (f fixed) Next(context.Context) (sqltype.ID, error) { return sqltype.ID(f), nil }

type User struct {
	ID   sqltype.ID
	Name string
}

func TestBadGenerators(t *testing.T) {
	for _, c := range []struct {
		gen     gormplugin.Generator
		says    string
		refused bool
	}{{nil, "is nil", true}, {(*fixed)(nil), "is nil", true}, {fixed(0), "must be positive", false}, {fixed(-1), "must be positive", false}} {
		db := dryRun()
		if err := db.Use(gormplugin.New(c.gen)); (err != nil) != c.refused {
			t.Errorf("%#v: Use gave %v", c.gen, err)
		}
		if err := db.Create(&User{}).Error; err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%#v: Create gave %v", c.gen, err)
		}
	}
}

func TestSecondUseIsRefused(t *testing.T) {
	db := dryRun()
	if err := db.Use(gormplugin.New(fixed(1))); err != nil {
		t.Fatal(err)
	}
	if err := db.Use(gormplugin.New(fixed(2))); !errors.Is(err, gorm.ErrRegistered) {
		t.Errorf("got %v", err)
	}
}

func TestPlainCreateAllocatesNothingMore(t *testing.T) {
	const id = 1 << 60
	with, without := dryRun(), dryRun()
	if err := with.Use(gormplugin.New(fixed(id))); err != nil {
		t.Fatal(err)
	}
	allocations := func(db *gorm.DB, preset sqltype.ID) float64 {
		users := make([]User, 100)
		return testing.AllocsPerRun(50, func() {
			for i := range users {
				users[i].ID = preset
			}
			if err := db.Create(&users).Error; err != nil || users[99].ID != id {
				t.Fatal(users[99], err)
			}
		})
	}
	if got, want := allocations(with, 0), allocations(without, id); got > want {
		t.Errorf("%v allocations with the plugin, %v without", got, want)
	}
}
