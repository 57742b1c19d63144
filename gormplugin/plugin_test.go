package gormplugin_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/utils/tests"

	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// The tests that need a database are in internal/integration/gorm.

// dryRun opens GORM with no database: it builds statements and sends none.
func dryRun() *gorm.DB {
	config := &gorm.Config{DryRun: true, SkipDefaultTransaction: true, Logger: logger.Discard}
	db, _ := gorm.Open(tests.DummyDialector{}, config)
	return db
}

type fixed sqltype.ID

func (f fixed) Next(context.Context) (sqltype.ID, error) { return sqltype.ID(f), nil }

type generatorFunc func() sqltype.ID

func (f generatorFunc) Next(context.Context) (sqltype.ID, error) { return f(), nil }

type User struct {
	ID   sqltype.ID
	Name string
}

func TestBadGenerators(t *testing.T) {
	for _, c := range []struct {
		gen     gormplugin.Generator
		says    string
		refused bool
	}{
		{nil, "is nil", true}, {(*fixed)(nil), "is nil", true}, {generatorFunc(nil), "is nil", true},
		{fixed(0), "must be positive", false}, {fixed(-1), "must be positive", false},
	} {
		db := dryRun()
		if err := db.Use(gormplugin.New(c.gen)); (err != nil) != c.refused {
			t.Errorf("%#v: Use gave %v", c.gen, err)
		}
		if err := db.Create(&User{}).Error; err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%#v: Create gave %v", c.gen, err)
		}
	}
}

// batcher counts up, and only through Fill.
type batcher struct {
	fixed
	last sqltype.ID
	err  error
}

func (b *batcher) Fill(_ context.Context, dst []sqltype.ID) error {
	for i := range dst {
		b.last++
		dst[i] = b.last
	}
	return b.err
}

func TestBatchesUseFill(t *testing.T) {
	db, gen := dryRun(), new(batcher)
	if err := db.Use(gormplugin.New(gen)); err != nil {
		t.Fatal(err)
	}
	users := []User{{ID: 50}, {}, {ID: 60}, {}}
	want := []User{{ID: 50}, {ID: 1}, {ID: 60}, {ID: 2}}
	if err := db.Create(&users).Error; err != nil || gen.last != 3 || !slices.Equal(users, want) {
		t.Errorf("got %v, %v after %d IDs", users, err, gen.last)
	}
	gen.err = errors.New("out of order")
	// An array takes the general path, and must fail as a slice does.
	for _, rows := range []any{[]User{{ID: 1}, {}, {}}, []*User{{ID: 1}, {}, {}}, &[3]User{{ID: 1}}} {
		err := db.Create(rows).Error
		if !errors.Is(err, gen.err) || !strings.Contains(err.Error(), "User: row 1: generate ID") {
			t.Errorf("%T: got %v", rows, err)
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

// No test of this package sets a key.
func TestByKeyReportsAMissingKey(t *testing.T) {
	type Sealed struct{ ID opaque.ID }
	key, err := sqltype.ParseKey("f05d76ae-4ab9-4f98-a58a-ce62921d4ca4")
	if err != nil {
		t.Fatal(err)
	}
	if err := dryRun().Scopes(gormplugin.ByKey(key)).Take(&Sealed{}).Error; !errors.Is(err, opaque.ErrNoKey) {
		t.Errorf("got %v", err)
	}
}
