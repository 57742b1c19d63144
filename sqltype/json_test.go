package sqltype_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

func TestJSONRoundTrip(t *testing.T) {
	type document struct {
		ID      sqltype.ID
		Tagged  sqltype.ID `json:",string"`
		Pointer *sqltype.ID
		Nil     *sqltype.ID
		Valid   sqltype.NullID
		Null    sqltype.NullID
		Omitted sqltype.ID `json:",omitempty"`
		List    sqltype.Array
		Map     map[sqltype.ID]int
	}
	in := document{
		ID: sample, Tagged: sample, Pointer: new(sample), Valid: sqltype.NullID{ID: sample, Valid: true},
		List: sqltype.Array{sample}, Map: map[sqltype.ID]int{sample: 1},
	}
	const pattern = `{"ID":#,"Tagged":#,"Pointer":#,"Nil":null,"Valid":#,"Null":null,"List":[#],"Map":{#:1}}`
	want := strings.ReplaceAll(pattern, "#", `"`+sampleText+`"`)
	got, err := json.Marshal(in)
	if err != nil || string(got) != want {
		t.Fatalf("got %s, %v\nwant %s", got, err, want)
	}
	var out document
	if err := json.Unmarshal(got, &out); err != nil || !reflect.DeepEqual(in, out) {
		t.Errorf("got %+v, %v\nwant %+v", out, err, in)
	}
}

func wantQuotedDecimal(t *testing.T, n int64) {
	if got, err := sqltype.ID(n).MarshalJSON(); err != nil || string(got) != `"`+strconv.FormatInt(n, 10)+`"` {
		t.Fatalf("%d: got %s, %v", n, got, err)
	}
}

func TestJSONDigits(t *testing.T) {
	for _, n := range []int64{0, 1, -1, 10, 1e18 - 1, 1e18, math.MaxInt64, math.MinInt64} {
		wantQuotedDecimal(t, n)
	}
}

func TestJSONInput(t *testing.T) {
	for input, want := range map[string]sqltype.ID{sampleText: sample, `"\u0034\u0032"`: 42, "null": 99} {
		got := sqltype.ID(99)
		if err := json.Unmarshal([]byte(input), &got); err != nil || got != want {
			t.Errorf("%s: got %d, %v; want %d", input, got, err, want)
		}
	}
	for input, reason := range map[string]string{
		"1.0": "fractional", "1e18": "exponent", "-1": "negative", "9223372036854775808": "too large",
		"true": "not an integer", "[1]": "not an integer", "{}": "not an integer",
	} {
		wantInvalid(t, json.Unmarshal([]byte(input), new(sqltype.ID)), input, reason)
	}
}

func TestNullID(t *testing.T) {
	for name, c := range map[string]struct {
		null string
		read func(*sqltype.NullID, string) error
	}{
		"JSON":  {"null", func(n *sqltype.NullID, s string) error { return n.UnmarshalJSON([]byte(s)) }},
		"param": {"", (*sqltype.NullID).UnmarshalParam},
		"Scan":  {"", func(n *sqltype.NullID, s string) error { return n.Scan(nilIfEmpty(s)) }},
		"GQL":   {"", func(n *sqltype.NullID, s string) error { return n.UnmarshalGQL(nilIfEmpty(s)) }},
	} {
		t.Run(name, func(t *testing.T) {
			var n sqltype.NullID
			if err := c.read(&n, sampleText); err != nil {
				t.Fatal(err)
			}
			wantInvalid(t, c.read(&n, "x"))
			wantNullID(t, n, int64(sample), sampleText)
			if err := c.read(&n, c.null); err != nil || n != (sqltype.NullID{}) {
				t.Errorf("null: got %+v, %v", n, err)
			}
			wantNullID(t, n, nil, "")
		})
	}
}

func wantNullID(t *testing.T, n sqltype.NullID, value any, text string) {
	t.Helper()
	if got, err := n.Value(); err != nil || got != value {
		t.Errorf("Value: got %v, %v; want %v", got, err, value)
	}
	if got, err := n.MarshalText(); err != nil || string(got) != text {
		t.Errorf("MarshalText: got %q, %v; want %q", got, err, text)
	}
}

func nilIfEmpty(s string) any {
	if s == "" {
		return nil
	}
	return s
}
