package opaque_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// These are from testdata/sealed.tsv.
const (
	key      = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
	otherKey = "f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e"

	number        = int64(395157473658408960)
	sealed        = "be0c46ca-28a2-429c-96d1-05f91e3844d0"
	sealedByOther = "4204e7d3-6530-4acc-9f4d-1ff8083a0c89"
)

var id = opaque.Of(sqltype.ID(number))

func setKeys(tb testing.TB, keys string) {
	tb.Helper()
	if err := opaque.SetKeys(keys); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(opaque.ForgetKeys)
}

// Clients' links hold this format, so the vectors are never edited. They come
// from an independent implementation.
func TestFormat1Vectors(t *testing.T) {
	file, err := os.ReadFile("testdata/sealed.tsv")
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(file)), "\n")[1:]
	if len(lines) != 8 {
		t.Fatalf("%d vectors", len(lines))
	}
	for _, line := range lines {
		fields := strings.Fields(line)
		setKeys(t, fields[0])
		id := opaque.Of(sqltype.MustParse(fields[1]))
		if got := id.String(); got != fields[2] {
			t.Errorf("%s is sealed as %s, want %s", fields[1], got, fields[2])
		}
		if got := opaque.MustParse(fields[2]).Number().String(); got != fields[1] {
			t.Errorf("%s opens as %s, want %s", fields[2], got, fields[1])
		}
	}
}

func TestEveryNumberIsAVersion4UUIDAndComesBack(t *testing.T) {
	setKeys(t, key)
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		n := sqltype.ID(random.Uint64()>>random.IntN(64) | 1)
		text := opaque.Of(n).String()
		if u := uuid.MustParse(text); u.Version() != 4 || u.Variant() != uuid.RFC4122 || u.String() != text {
			t.Fatalf("%d is sealed as %s", n, text)
		}
		if got := opaque.MustParse(text).Number(); got != n {
			t.Fatalf("%d came back as %d", n, got)
		}
	}
}

func TestEveryChangedBitIsNoticed(t *testing.T) {
	setKeys(t, key)
	for bit := range 128 {
		changed := uuid.MustParse(sealed)
		changed[bit/8] ^= 1 << (bit % 8)
		if _, err := opaque.Parse(changed.String()); !errors.Is(err, opaque.ErrUnknown) {
			t.Errorf("bit %d: %v", bit, err)
		}
	}
}

func TestZeroIsTheNilUUID(t *testing.T) {
	if got := opaque.Of(0).String(); got != uuid.Nil.String() {
		t.Errorf("got %s", got)
	}
	if got := opaque.MustParse(uuid.Nil.String()); got != (opaque.ID{}) {
		t.Errorf("got %v", got)
	}
}

func TestRotation(t *testing.T) {
	setKeys(t, otherKey+","+key)
	if got := id.String(); got != sealedByOther {
		t.Errorf("sealed as %s, want the first key's %s", got, sealedByOther)
	}
	if opaque.MustParse(sealed) != id || opaque.MustParse(sealedByOther) != id {
		t.Error("the two keys' UUIDs open as different IDs")
	}
	setKeys(t, otherKey)
	if _, err := opaque.Parse(sealed); !errors.Is(err, opaque.ErrUnknown) {
		t.Errorf("a dropped key's UUID: %v", err)
	}
}

func TestKeysAsUsersSaveThem(t *testing.T) {
	for _, keys := range []string{
		key + "\n", "\ufeff" + key + "\r\n", strings.ToUpper(key), `"` + key + `"`,
		key + ", " + otherKey, key + ",\n" + otherKey,
	} {
		setKeys(t, keys)
		if got := id.String(); got != sealed {
			t.Errorf("%q sealed %s", keys, got)
		}
	}
}

func TestBadKeysAreRefusedUnprinted(t *testing.T) {
	setKeys(t, key)
	for keys, want := range map[string]string{
		"":                       "is empty",
		"\r\n":                   "is empty",
		otherKey[:63]:            "key 1 of 1 has 63 characters",
		otherKey + " " + key:     "commas between keys",
		otherKey[:63] + "z":      "no hex digit",
		otherKey + ",":           "key 2 of 2 has 0 characters",
		"," + otherKey:           "key 1 of 2 has 0 characters",
		strings.Repeat(",", 999): "the limit is 16",
	} {
		err := opaque.SetKeys(keys)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), otherKey[:6]) {
			t.Errorf("%.70q: got %v, want %q", keys, err, want)
		}
		if id.String() != sealed {
			t.Fatalf("%.70q changed the keys", keys)
		}
	}
}
