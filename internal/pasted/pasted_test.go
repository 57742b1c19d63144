package pasted

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// scan returns what Scan finds, as "number:ID" or "number:error" or "number:header".
func scan(t *testing.T, text string) string {
	t.Helper()
	var found []string
	err := Scan(strings.NewReader(text), func(l Line) {
		var what any = l.ID
		if l.Header != "" {
			what = "header"
		} else if l.Err != nil {
			what = "error"
		}
		found = append(found, fmt.Sprint(l.Number, ":", what))
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(found, " ")
}

func TestScan(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffuser_id\r\n\"11\"\r\n\r\n  22 \t\r\n": "1:header 2:11 4:22",
		"11\r22\r":                                     "1:11 2:22",
		"\xff\xfe1\x001\x00\r\x00\n\x002\x00":          "1:11 2:2",
		"[\n  \"11\",\n  \"22\"\n]":                    "2:11 3:22",
		"\u201c11\u201d\n\u00a022\u200b\n'33\n=\"44\"": "1:11 2:22 3:33 4:44",
		" id\n----\n 11\n(1 row)\n":                    "1:header 3:11",
		"+----+\n| id |\n+----+\n| 11 |\n+----+\n":     "2:header 4:11",
		"```csv\nid\n11\n```":                          "2:header 3:11",
		"id\n11\nid\n-5\n1.5\n22":                      "1:header 2:11 3:error 4:error 5:error 6:22",
		"O394001234567892992\n11":                      "1:error 2:11",
		"ffffffff-ffff-ffff-ffff-ffffffffffff":         "1:error",
		strings.Repeat("9", 1<<20) + "\n11":            "1:error 2:11",
	} {
		if got := scan(t, text); got != want {
			t.Errorf("%.60q: got %s, want %s", text, got, want)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"3.94E+17": "spreadsheet", "3,94e17": "spreadsheet",
		"11,Ann": "several parts", "1 234": "several parts", "-1": "negative",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestScanStreams(t *testing.T) {
	r, w := io.Pipe()
	go func() { _, _ = io.WriteString(w, "394001234567892992\r") }()
	// Scan would never return if it waited for more input before the visit.
	if err := Scan(r, func(Line) { _ = w.Close() }); err != nil {
		t.Fatal(err)
	}
}

func FuzzScan(f *testing.F) {
	f.Add("\ufeffid\r\n\"11\",\n3.94E+17")
	f.Fuzz(func(t *testing.T, text string) {
		scan(t, text)
		if _, err := sqltype.Parse(trim(text)); errors.Is(err, sqltype.ErrUUID) {
			return // a sealed ID does not show its number
		}
		if id, err := Parse(text); err == nil && !strings.Contains(text, id.String()) {
			t.Fatalf("%q gave %d", text, id)
		}
	})
}

func TestScanReadsSealedIDs(t *testing.T) {
	if err := opaque.SetKeys(strings.Repeat("ab", 32)); err != nil {
		t.Fatal(err)
	}
	// Some sealed IDs have so few digits in a row that they could pass for a header.
	for id := sqltype.ID(1); id <= 2000; id++ {
		if got := scan(t, opaque.Of(id).String()); got != "1:"+id.String() {
			t.Fatalf("%s: got %s, want %d", opaque.Of(id), got, id)
		}
	}
	sealed := opaque.Of(7).String()
	text := fmt.Sprintf("id\r\n%q,\r\n{%s}\r\nurn:uuid:%[1]s\n%[3]s\n8\n%s",
		sealed, strings.ToUpper(sealed), strings.ReplaceAll(sealed, "-", ""), opaque.ID{})
	if got, want := scan(t, text), "1:header 2:7 3:7 4:7 5:7 6:8 7:error"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
