package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

func TestRun(t *testing.T) {
	want := regexp.MustCompile(`^{"id":"(\d{17,19})","reply_to":null,"body":"Is it sorted\?"}
{"id":"(\d{17,19})","reply_to":"(\d+)","body":"By time\."}
$`)
	for _, dsn := range []string{"", testdb.Postgres(t)} {
		var out strings.Builder
		if err := run(t.Context(), dsn, &out); err != nil {
			t.Fatal(err)
		}
		if ids := want.FindStringSubmatch(out.String()); ids == nil || ids[2] <= ids[1] || ids[3] != ids[1] {
			t.Errorf("want a comment and a later reply to it, got\n%s", &out)
		}
	}
}
