package opaque_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

type UserID struct{ opaque.ID }

type record struct {
	ID      opaque.ID
	Pointer *opaque.ID
	Null    opaque.NullID
	Absent  opaque.NullID
	Typed   UserID
	List    opaque.Array
}

func full() record {
	return record{
		ID: id, Pointer: &id, Null: opaque.NullID{ID: id, Valid: true}, Typed: UserID{id}, List: opaque.Array{id},
	}
}

func TestParseTakesEverySpellingOfAUUID(t *testing.T) {
	setKeys(t, key)
	for _, text := range []string{
		strings.ToUpper(sealed), strings.ReplaceAll(sealed, "-", ""), "{" + sealed + "}", "urn:uuid:" + sealed,
	} {
		if got, err := sqltype.ParseAs[UserID](text); got.ID != id {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func TestBadInputIsRefusedEverywhere(t *testing.T) {
	setKeys(t, key)
	for text, want := range map[string]string{
		fmt.Sprint(number):         "it is a number",
		"0":                        "it is a number",
		sealedByOther:              "package bridge",
		"":                         "want a UUID",
		sealed[:35] + "g":          "want a UUID",
		strings.Repeat("é", 1<<20): "want a UUID",
	} {
		got := id
		for way, err := range map[string]error{
			"text": got.UnmarshalText([]byte(text)), "parameter": got.UnmarshalParam(text),
			"JSON": json.Unmarshal([]byte(`"`+text+`"`), &got), "GraphQL": got.UnmarshalGQLContext(t.Context(), text),
		} {
			if !errors.Is(err, sqltype.ErrInvalid) || !strings.Contains(err.Error(), want) ||
				len(err.Error()) > 300 || got != id {
				t.Errorf("%.40q as %s: got %v, want %q", text, way, err, want)
			}
		}
	}
	var got opaque.NullID
	for way, err := range map[string]error{
		"JSON":    json.Unmarshal(fmt.Append(nil, number), &got),
		"GraphQL": got.UnmarshalGQLContext(t.Context(), json.Number("7")),
	} {
		if err == nil || !strings.Contains(err.Error(), "it is a number") || got.Valid {
			t.Errorf("a bare number in %s: %v", way, err)
		}
	}
	if err := got.UnmarshalBinary([]byte("12345678")); !errors.Is(err, sqltype.ErrInvalid) {
		t.Errorf("eight bytes: %v", err)
	}
}

func TestJSON(t *testing.T) {
	setKeys(t, key)
	want := strings.ReplaceAll(`{"ID":U,"Pointer":U,"Null":U,"Absent":null,"Typed":U,"List":[U]}`, "U", `"`+sealed+`"`)
	if got, err := json.Marshal(full()); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	var back record
	if err := json.Unmarshal([]byte(want), &back); err != nil || !reflect.DeepEqual(back, full()) {
		t.Errorf("got %+v, %v", back, err)
	}
	err := json.Unmarshal([]byte(`{"ID":null,"Null":null,"Typed":"\u0062`+sealed[1:]+`"}`), &back)
	if err != nil || back.ID != id || back.Null.Valid || back.Typed.ID != id {
		t.Errorf("nulls and an escape gave %+v, %v", back, err)
	}
	var byID map[opaque.ID]int
	if err := json.Unmarshal([]byte(`{"`+sealed+`":1}`), &byID); err != nil || byID[id] != 1 {
		t.Errorf("got %v, %v", byID, err)
	}
}

func TestOtherEncodersWriteOnlyTheUUID(t *testing.T) {
	setKeys(t, key)
	var text bytes.Buffer
	if err := xml.NewEncoder(&text).Encode(full()); err != nil {
		t.Fatal(err)
	}
	slog.New(slog.NewTextHandler(&text, nil)).Info("", "id", id, "record", full())
	slog.New(slog.NewJSONHandler(&text, nil)).Info("", "id", id, "record", full())
	id.MarshalGQL(&text)
	if got := strings.Count(text.String(), sealed); got != 5+6+6+1 {
		t.Errorf("the UUID stands %d times in %s", got, &text)
	}

	var gobbed bytes.Buffer
	if err := gob.NewEncoder(&gobbed).Encode(full()); err != nil {
		t.Fatal(err)
	}
	raw := uuid.MustParse(sealed)
	if got := bytes.Count(gobbed.Bytes(), raw[:]); got != 5 {
		t.Errorf("the UUID stands %d times in %x", got, &gobbed)
	}
	var back record
	if err := gob.NewDecoder(&gobbed).Decode(&back); err != nil || !reflect.DeepEqual(back, full()) {
		t.Errorf("got %+v, %v", back, err)
	}
}

func TestFormatting(t *testing.T) {
	setKeys(t, key)
	for _, format := range []string{"%v", "%+v", "%s", "%q", "%x", "%X", "%40s", "%-40v", "%.8s"} {
		if got, want := fmt.Sprintf(format, id), fmt.Sprintf(format, uuid.MustParse(sealed)); got != want {
			t.Errorf("%s gave %s, and for a uuid.UUID %s", format, got, want)
		}
	}
	for _, verb := range []string{"#v", "d", "+d", "b", "o", "O", "c", "U", "e", "f", "g", "t", "z"} {
		for _, value := range []any{
			id, &id, UserID{id}, opaque.Array{id}, opaque.NullID{ID: id}, map[opaque.ID]bool{id: true},
		} {
			if got := fmt.Sprintf("%"+verb, value); !strings.Contains(got, sealed) {
				t.Errorf("%%%s of a %T gave %s", verb, value, got)
			}
		}
	}
}

// Reflection reaches an ID's bytes past its methods, to print them or to fill them.
func TestBytesAreNotTheNumber(t *testing.T) {
	plain := binary.BigEndian.AppendUint64(nil, uint64(number))
	unexported := struct{ id opaque.ID }{id}
	if got := fmt.Sprint(unexported); got == fmt.Sprintf("{%v}", plain) {
		t.Errorf("fmt printed the number's bytes: %s", got)
	}
	var filled opaque.ID
	if _, err := binary.Decode(plain, binary.BigEndian, &filled); err != nil || filled == id {
		t.Errorf("the number's bytes name its row, with error %v", err)
	}
	if opaque.Of(0) != (opaque.ID{}) || (opaque.ID{}).Number() != 0 {
		t.Error("the zero ID is not the number 0")
	}
}

func TestWithoutAKey(t *testing.T) {
	opaque.ForgetKeys()
	_, parseErr := opaque.Parse(sealed)
	_, jsonErr := json.Marshal(id)
	_, nullErr := json.Marshal(full().Null)
	_, binaryErr := id.MarshalBinary()
	var written bytes.Buffer
	for i, err := range []error{parseErr, jsonErr, nullErr, binaryErr, id.MarshalGQLContext(t.Context(), &written)} {
		if !errors.Is(err, opaque.ErrNoKey) || errors.Is(err, sqltype.ErrInvalid) {
			t.Errorf("way %d: %v", i, err)
		}
	}
	if id.MarshalGQL(&written); written.String() != "null" {
		t.Errorf("wrote %s", &written)
	}
	notice := id.String()
	if !strings.Contains(notice, "SetKeys") || strings.Contains(notice, fmt.Sprintf("%x", number)) ||
		notice == opaque.Of(1).String() {
		t.Errorf("String gave %s", notice)
	}
}

func TestSQLNeedsNoKey(t *testing.T) {
	var got record
	err := errors.Join(got.ID.Scan(number), got.Null.Scan(fmt.Append(nil, number)), got.Absent.Scan(nil),
		got.Typed.Scan(id), got.List.Scan(fmt.Sprintf("{%d}", number)))
	if got.Pointer = &id; err != nil || !reflect.DeepEqual(got, full()) {
		t.Errorf("got %+v, %v", got, err)
	}
	if v, err := got.Null.Value(); v != number {
		t.Errorf("got %v, %v", v, err)
	}
	if v, err := got.List.Value(); v != fmt.Sprintf("{%d}", number) {
		t.Errorf("got %v, %v", v, err)
	}
	if err := got.ID.Scan(sealed); !errors.Is(err, sqltype.ErrUUID) || got.ID != id {
		t.Errorf("a column of UUIDs: %v", err)
	}
	if _, err := opaque.Of(math.MinInt64).Value(); err == nil {
		t.Error("ent's placeholder would be stored")
	}
}

func TestCompareOrdersByNumber(t *testing.T) {
	want := []opaque.ID{opaque.Of(-1), {}, opaque.Of(255), opaque.Of(256), id}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, opaque.ID.Compare); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzParse(f *testing.F) {
	setKeys(f, key)
	for _, seed := range []string{sealed, "{" + sealed + "}", sealedByOther, "1", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := opaque.Parse(text)
		if err != nil {
			return
		}
		if u, err := uuid.Parse(text); err != nil || u.String() != got.String() {
			t.Errorf("%q was read as %v", text, got)
		}
	})
}
