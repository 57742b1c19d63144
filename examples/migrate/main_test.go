package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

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
	want := regexp.MustCompile(`(?s)rollback +requests so far: +[1-9]\d* old, +[1-9]\d* new.*finalize.*No request failed`)
	if err != nil || !want.MatchString(out.String()) {
		t.Errorf("%v\n%s", err, &out)
	}
	if err := remove(); err != nil {
		t.Error(err)
	}
}

func TestManualCountsTheChangedLines(t *testing.T) {
	read := func(path string) []byte {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	old := read("before/app.go")
	_, changes, _ := strings.Cut(string(diff.Diff("before", old, "after", read("after/app.go"))), "@@")
	want := fmt.Sprintf("drops %d of the old one's %d lines and adds %d",
		strings.Count(changes, "\n-"), strings.Count(string(old), "\n"), strings.Count(changes, "\n+"))
	manual := strings.Join(strings.Fields(string(read("../../docs/migration-service.md"))), " ")
	if !strings.Contains(manual, want) {
		t.Errorf("docs/migration-service.md should say that the new build %s", want)
	}
}
