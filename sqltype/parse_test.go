package sqltype_test

import (
	"errors"
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

func TestMustParse(t *testing.T) {
	if id := sqltype.MustParse("1541815603606036481"); id != 1541815603606036481 {
		t.Errorf("got %d", id)
	}
	defer func() {
		if err, _ := recover().(error); !errors.Is(err, sqltype.ErrInvalid) {
			t.Errorf("panicked with %v", err)
		}
	}()
	sqltype.MustParse("-1")
}

func TestParseAs(t *testing.T) {
	type UserID struct{ sqltype.ID }
	if id, err := sqltype.ParseAs[UserID]("42"); err != nil || id != (UserID{42}) {
		t.Errorf("got %v, %v", id, err)
	}
	if id, err := sqltype.ParseAs[UserID]("4x"); !errors.Is(err, sqltype.ErrInvalid) || id != (UserID{}) {
		t.Errorf("got %v, %v", id, err)
	}
}
