package sqltype_test

import (
	"cmp"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

func fuzzText(f *testing.F, check func(*testing.T, string)) {
	for _, seed := range []string{
		"", "0", "-1", "1e3", "null", sampleText, "9223372036854775808", "09223372036854775807",
		`"12"`, `"\u0031"`, `"`, sampleUUID, "{" + sampleUUID + "}", "7ZZZZZZZZZZZZ", "{1,-2}",
		"\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x14\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x08binaryID",
	} {
		f.Add(seed)
	}
	f.Fuzz(check)
}

// agree checks a parser's result against strconv, as the slow reference.
func agree(t *testing.T, text string, got sqltype.ID, err error) {
	t.Helper()
	want, wantErr := strconv.ParseUint(text, 10, 63)
	if wantErr != nil || len(text) > 20 {
		wantInvalid(t, err)
	} else if err != nil || uint64(got) != want {
		t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
	}
}

func FuzzParse(f *testing.F) {
	fuzzText(f, func(t *testing.T, s string) {
		id, err := sqltype.Parse(s)
		agree(t, s, id, err)
		err = id.Scan([]byte(s))
		agree(t, s, id, err)
	})
}

func FuzzJSON(f *testing.F) {
	fuzzText(f, func(t *testing.T, s string) {
		var id sqltype.ID
		err := id.UnmarshalJSON([]byte(s))
		// encoding/json hands over only valid values, with no space around them.
		if !json.Valid([]byte(s)) || s != strings.TrimSpace(s) || s == "null" {
			return
		}
		var text string
		if json.Unmarshal([]byte(s), &text) != nil {
			text = s
		}
		agree(t, text, id, err)
	})
}

func FuzzMarshalJSON(f *testing.F) {
	f.Add(int64(math.MaxInt64))
	f.Add(int64(math.MinInt64))
	f.Fuzz(wantQuotedDecimal)
}

func FuzzParseKey(f *testing.F) {
	const hyphenated = `[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`
	isUUID := regexp.MustCompile(`^([[:xdigit:]]{32}|\{` + hyphenated + `\}|((?i)urn:uuid:)?` + hyphenated + `)$`)
	fuzzText(f, func(t *testing.T, s string) {
		key, err := sqltype.ParseKey(s)
		if _, ok := key.UUID(); ok != isUUID.MatchString(s) {
			t.Fatalf("%q: got %#v, %v", s, key, err)
		} else if !ok {
			id, _ := key.ID()
			agree(t, s, id, err)
		}
		if again, _ := sqltype.ParseKey(key.String()); again != key {
			t.Errorf("%#v came back as %#v", key, again)
		}
	})
}

func FuzzParseBase32(f *testing.F) {
	canonical := strings.NewReplacer("O", "0", "I", "1", "L", "1")
	fuzzText(f, func(t *testing.T, s string) {
		if id, err := sqltype.ParseBase32(s); err != nil {
			wantInvalid(t, err)
		} else if id < 0 || id.Base32() != canonical.Replace(strings.ToUpper(s)) {
			t.Errorf("%q gave %d", s, id)
		}
	})
}

func FuzzBase32Order(f *testing.F) {
	f.Add(int64(31), int64(32))
	f.Add(int64(math.MaxInt64), int64(sample))
	f.Fuzz(func(t *testing.T, x, y int64) {
		a, b := sqltype.ID(x&math.MaxInt64), sqltype.ID(y&math.MaxInt64)
		if cmp.Compare(a, b) != cmp.Compare(a.Base32(), b.Base32()) {
			t.Errorf("%d and %d sort differently in base32", a, b)
		}
		if got, err := sqltype.ParseBase32(a.Base32()); err != nil || got != a {
			t.Errorf("%d came back as %d, %v", a, got, err)
		}
	})
}

func FuzzArrayScan(f *testing.F) {
	fuzzText(f, func(t *testing.T, s string) {
		var ids, again sqltype.Array
		if err := ids.Scan([]byte(s)); err != nil {
			wantInvalid(t, err)
			return
		}
		if slices.Contains(ids, math.MinInt64) {
			return // ent's placeholder, which Value refuses
		}
		literal, _ := ids.Value()
		if err := again.Scan(literal); err != nil || !slices.Equal(ids, again) {
			t.Errorf("%v came back as %v, %v", ids, again, err)
		}
	})
}
