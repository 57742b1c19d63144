package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func newBaseline(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "api.txt")
	if err := os.WriteFile(path, []byte("a\nb\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got error %v, want one that says %q", err, says)
	}
}

func TestAnAdditionFailsUntilItIsRecorded(t *testing.T) {
	path, features := newBaseline(t), []string{"a", "b", "c"}
	wantError(t, check(path, features), "+ c\nThese additions are not recorded. Run `make api-baseline`.")
	if err := record(path, features); err != nil {
		t.Fatal(err)
	}
	if err := check(path, features); err != nil {
		t.Error(err)
	}
}

func TestARemovalCannotBeRecorded(t *testing.T) {
	path, features := newBaseline(t), []string{"a", "c"}
	wantError(t, record(path, features), "- b\n+ c\n")
	wantError(t, check(path, features), "- b\n+ c\n")
}
