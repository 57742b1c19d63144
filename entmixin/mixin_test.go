package entmixin_test

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/entmixin"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type (
	userID   struct{ sqltype.ID }
	orderID  struct{ opaque.ID }
	refundID struct{ orderID }

	pointerID struct{ *sqltype.ID }
	alias     = sqltype.ID
	hiddenID  struct{ alias }
)

func TestEveryKeyTypeDefaultsToThePlaceholder(t *testing.T) {
	idTypes := []driver.Valuer{sqltype.ID(0), opaque.ID{}, userID{}, orderID{}, refundID{}, userID{ID: 7}}
	for _, goType := range idTypes {
		key := entmixin.Mixin{GoType: goType}.Fields()[0].Descriptor()
		if key.Err != nil || reflect.TypeOf(key.Default) != reflect.TypeOf(goType) {
			t.Fatalf("%T: got a default of type %T, and error %v", goType, key.Default, key.Err)
		}
		_, err := key.Default.(driver.Valuer).Value()
		if err == nil || !strings.Contains(err.Error(), "entmixin.Hook") {
			t.Errorf("%T: the default's Value gave error %v, want one that names the hook", goType, err)
		}
	}
}

func TestOtherTypesAreRefused(t *testing.T) {
	wantRefusal := func(goType driver.Valuer, err error) {
		t.Helper()
		want := fmt.Sprintf("%T is not an ID type", goType)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
	others := []driver.Valuer{sqltype.NullID{}, sqltype.Key{}, opaque.Array{}, &userID{}, pointerID{}, hiddenID{}}
	for _, goType := range others {
		wantRefusal(goType, entmixin.Mixin{GoType: goType}.Fields()[0].Descriptor().Err)
		wantRefusal(goType, entmixin.FieldOf("author_id", goType).Optional().Descriptor().Err)
	}
	wantRefusal(nil, entmixin.FieldOf("author_id", nil).Descriptor().Err)
}
