package sqltype_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log/slog"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

const (
	// sample is odd and above 2^53, so a trip through float64 changes it.
	sample     sqltype.ID = 1541815603606036481
	sampleText            = "1541815603606036481"
	sampleUUID            = "0190a6f2-7c1e-7abc-8def-0123456789ab"
)

func wantInvalid(t *testing.T, err error, parts ...string) {
	t.Helper()
	if !errors.Is(err, sqltype.ErrInvalid) {
		t.Fatalf("got error %v, want one that matches ErrInvalid", err)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error %q does not say %q", err, part)
		}
	}
}

// textReaders are all the ways for text to become an ID.
var textReaders = map[string]func(*sqltype.ID, string) error{
	"Parse": func(id *sqltype.ID, s string) error {
		parsed, err := sqltype.Parse(s)
		if err == nil {
			*id = parsed
		}
		return err
	},
	"text":  func(id *sqltype.ID, s string) error { return id.UnmarshalText([]byte(s)) },
	"param": (*sqltype.ID).UnmarshalParam,
	"JSON":  func(id *sqltype.ID, s string) error { return json.Unmarshal([]byte(strconv.Quote(s)), id) },
	"GQL":   func(id *sqltype.ID, s string) error { return id.UnmarshalGQL(s) },
	"Scan":  func(id *sqltype.ID, s string) error { return id.Scan([]byte(s)) },
}

func TestTextIsRead(t *testing.T) {
	for text, want := range map[string]sqltype.ID{
		"0": 0, "7": 7, "007": 7, sampleText: sample, "0" + sampleText: sample, "9223372036854775807": math.MaxInt64,
	} {
		for name, read := range textReaders {
			got := sqltype.ID(99)
			if err := read(&got, text); err != nil || got != want {
				t.Errorf("%s(%q) = %d, %v; want %d", name, text, got, err, want)
			}
		}
	}
}

func TestTextIsRefused(t *testing.T) {
	for text, reason := range map[string]string{
		"":                     "empty",
		"-1":                   "negative",
		"-9223372036854775808": "negative",
		"1.0":                  "fractional",
		"1e3":                  "exponent",
		"1.5E+18":              "exponent",
		"9223372036854775808":  "too large",
		"18446744073709551617": "too large",
		"+1":                   "not an integer",
		"1 0":                  "not an integer",
		"1_000":                "not an integer",
		"0x10":                 "not an integer",
		"null":                 "not an integer",
		"１２":                   "not an integer",
		sampleUUID:             "not been migrated",
	} {
		for name, read := range textReaders {
			t.Run(name+"/"+text, func(t *testing.T) {
				id := sample
				err := read(&id, text)
				wantInvalid(t, err, strconv.Quote(text), reason)
				if errors.Is(err, sqltype.ErrUUID) != (text == sampleUUID) {
					t.Errorf("%v: only a UUID should match ErrUUID", err)
				}
				if id != sample {
					t.Errorf("the refused input changed the ID to %d", id)
				}
			})
		}
	}
}

func TestLongInputIsCutShort(t *testing.T) {
	_, err := sqltype.Parse(strings.Repeat("9", 10_000))
	wantInvalid(t, err, "10000 bytes", "too large")
	if len(err.Error()) > 200 {
		t.Errorf("the error is %d bytes long", len(err.Error()))
	}
}

func TestFlag(t *testing.T) {
	var id sqltype.ID
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.TextVar(&id, "id", sqltype.ID(5), "")
	if id != 5 {
		t.Errorf("default: got %d", id)
	}
	if err := flags.Parse([]string{"-id", sampleText}); err != nil || id != sample {
		t.Errorf("got %d, %v", id, err)
	}
	if flags.Parse([]string{"-id", "-4"}) == nil {
		t.Error("a negative ID was accepted")
	}
}

func TestSlog(t *testing.T) {
	var out bytes.Buffer
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "id", sample)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "id", sample)
	for _, want := range []string{`"id":"` + sampleText + `"`, "id=" + sampleText} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in %s", want, &out)
		}
	}
}

func TestGraphQL(t *testing.T) {
	var out strings.Builder
	sample.MarshalGQL(&out)
	sqltype.NullID{}.MarshalGQL(&out)
	sqltype.Key{}.MarshalGQL(&out)
	if want := `"` + sampleText + `"nullnull`; out.String() != want {
		t.Errorf("got %s, want %s", &out, want)
	}
	var id sqltype.ID
	for _, input := range []any{"42", json.Number("42"), 42, int64(42), sqltype.ID(42)} {
		id = 0
		if err := id.UnmarshalGQL(input); err != nil || id != 42 {
			t.Errorf("%T: got %d, %v", input, id, err)
		}
	}
	for input, reason := range map[any]string{
		42.0: "floating-point", -1: "negative", json.Number("1e3"): "exponent", true: "bool",
	} {
		wantInvalid(t, id.UnmarshalGQL(input), reason)
	}
}

func TestBase32(t *testing.T) {
	for id, want := range map[sqltype.ID]string{
		0: "0000000000000", 32: "0000000000010", 1023: "00000000000ZZ", math.MaxInt64: "7ZZZZZZZZZZZZ",
	} {
		if got := id.Base32(); got != want {
			t.Errorf("%d: got %s, want %s", id, got, want)
		}
	}
	if got, err := sqltype.ParseBase32("oO00000000iLz"); err != nil || got != 1<<10|1<<5|31 {
		t.Errorf("look-alike letters: got %d, %v", got, err)
	}
	for text, reason := range map[string]string{
		"": "13 characters", "000000000000U": `"U"`, "8000000000000": "too large", sampleUUID: "UUID",
	} {
		_, err := sqltype.ParseBase32(text)
		wantInvalid(t, err, reason)
	}
}
