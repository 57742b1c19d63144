package sqltype_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

func TestAllocations(t *testing.T) {
	var (
		id             sqltype.ID
		out            = make([]byte, 0, 32)
		quoted         = []byte(`"` + sampleText + `"`)
		bare           = []byte(sampleText)
		base32         = sample.Base32()
		integer, bytes = any(int64(sample)), any(bare)
	)
	for _, c := range []struct {
		name string
		most float64
		run  func() error
	}{
		{"Parse", 0, func() (err error) { id, err = sqltype.Parse(sampleText); return }},
		{"ParseBase32", 0, func() (err error) { id, err = sqltype.ParseBase32(base32); return }},
		{"ParseKey", 0, func() error { _, err := sqltype.ParseKey(sampleText); return err }},
		{"UnmarshalText", 0, func() error { return id.UnmarshalText(bare) }},
		{"UnmarshalJSON quoted", 0, func() error { return id.UnmarshalJSON(quoted) }},
		{"UnmarshalJSON bare", 0, func() error { return id.UnmarshalJSON(bare) }},
		{"Scan int64", 0, func() error { return id.Scan(integer) }},
		{"Scan bytes", 0, func() error { return id.Scan(bytes) }},
		{"AppendText", 0, func() (err error) { out, err = id.AppendText(out[:0]); return }},
		{"MarshalText", 1, func() (err error) { out, err = id.MarshalText(); return }},
		{"MarshalJSON", 1, func() (err error) { out, err = id.MarshalJSON(); return }},
	} {
		got := testing.AllocsPerRun(100, func() {
			if err := c.run(); err != nil {
				t.Fatal(err)
			}
		})
		if got > c.most {
			t.Errorf("%s: %v allocations, want at most %v", c.name, got, c.most)
		}
	}
}
