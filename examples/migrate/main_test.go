package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

func TestMain(m *testing.M) { testdb.Main(m) }

func TestRun(t *testing.T) {
	t.Setenv("DATABASE_URL", testdb.Postgres(t))
	dsn, remove, err := testdb.ScratchPostgres("DATABASE_URL")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err = run(t.Context(), dsn, &out)
	want := regexp.MustCompile(`(?s)stop +purchases so far: +[1-9]\d* old, +[1-9]\d* new.*No purchase failed.*still finds "early 0"`)
	if err != nil || !want.MatchString(out.String()) {
		t.Errorf("%v\n%s", err, &out)
	}
	if err := remove(); err != nil {
		t.Error(err)
	}
}
