package sqltype_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/sqltype"
)

func TestArrayRefusesBeforeItAllocates(t *testing.T) {
	const (
		size         = 1 << 22
		slack        = size / 16
		binaryHeader = "\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00\x14\x00\x00\x00\x01\x00\x00\x00\x01"
	)
	for name, text := range map[string]string{
		"commas":           "{" + strings.Repeat(",", size) + "}",
		"bad at the end":   "{" + strings.Repeat("1,", size/2) + "x}",
		"NULL at the end":  "{" + strings.Repeat("1,", size/2) + "NULL}",
		"one long element": "{" + strings.Repeat("9", size) + "}",
		"binary":           binaryHeader + strings.Repeat("\xff", size/12*12),
	} {
		// Bytes are copied once, into a string.
		for allowed, src := range map[uint64]any{slack: text, size + slack: []byte(text)} {
			var ids sqltype.Array
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := ids.Scan(src)
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; used > allowed || !errors.Is(err, sqltype.ErrInvalid) {
				t.Errorf("%s as %T: allocated %d bytes of %d allowed, and gave %v", name, src, used, allowed, err)
			}
		}
	}
}
