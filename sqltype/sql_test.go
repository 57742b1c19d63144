package sqltype_test

import (
	"database/sql/driver"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/sqltype"
)

func TestScan(t *testing.T) {
	for src, want := range map[any]sqltype.ID{
		nil: 0, int64(sample): sample, uint64(sample): sample, sampleText: sample, sample: sample,
		7: 7, int32(7): 7, uint32(7): 7, int64(-7): -7,
	} {
		got := sqltype.ID(99)
		if err := got.Scan(src); err != nil || got != want {
			t.Errorf("%T %v: got %d, %v", src, src, got, err)
		}
	}
	for src, reason := range map[any]string{
		1.0: "floating-point", uint64(math.MaxUint64): "too large", time.Time{}: "time.Time",
	} {
		wantInvalid(t, new(sqltype.ID).Scan(src), reason)
	}
}

func TestScanNamesAnUnmigratedTable(t *testing.T) {
	raw := [16]byte{0x01, 0x90, 0xa6, 0xf2, 0x7c, 0x1e, 0x7a, 0xbc, 0x8d, 0xef, 0x01, 0x23, 0x45, 0x67, 0x89, 0xab}
	for _, src := range []any{sampleUUID, []byte(sampleUUID), raw, raw[:]} {
		err := new(sqltype.ID).Scan(src)
		wantInvalid(t, err, sampleUUID, "the table has not been migrated")
		if !errors.Is(err, sqltype.ErrUUID) {
			t.Errorf("%v does not match ErrUUID", err)
		}
	}
}

func TestValueRefusesOnlyThePlaceholder(t *testing.T) {
	for _, id := range []sqltype.ID{0, -1, sample, math.MinInt64 + 1} {
		if got, err := id.Value(); err != nil || got != id.Int64() {
			t.Errorf("%d: got %v, %v", id, got, err)
		}
	}
	for _, v := range []driver.Valuer{
		sqltype.ID(math.MinInt64), sqltype.NullID{ID: math.MinInt64, Valid: true}, sqltype.Array{1, math.MinInt64},
	} {
		if _, err := v.Value(); err == nil || !strings.Contains(err.Error(), "client.Use(entmixin.Hook(gen))") {
			t.Errorf("%T: got %v", v, err)
		}
	}
}

func TestArray(t *testing.T) {
	for literal, ids := range map[string]sqltype.Array{"{}": nil, "{1}": {1}, "{-1," + sampleText + "}": {-1, sample}} {
		if got, err := ids.Value(); err != nil || got != literal {
			t.Errorf("got %v, %v; want %s", got, err, literal)
		}
		got := sqltype.Array{99}
		if err := got.Scan([]byte(literal)); err != nil || !slices.Equal(got, ids) {
			t.Errorf("%s: got %v, %v", literal, got, err)
		}
	}
	got := sqltype.Array{99}
	if err := got.Scan(nil); err != nil || got != nil {
		t.Errorf("NULL: got %v, %v", got, err)
	}
	for src, reason := range map[any]string{
		"{{1},{2}}": "one-dimensional", "1": "one-dimensional", "{1,NULL}": "array_remove", "{1,}": "empty",
		"{" + sampleUUID + "}": "not been migrated", 1: "bigint[]",
	} {
		wantInvalid(t, got.Scan(src), reason)
	}
}
