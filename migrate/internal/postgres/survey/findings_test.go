package survey

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeInSource       = regexp.MustCompile(`(?:\bkind\{|\bCode:)\s*"([a-z_]+)"`)
	findingWithoutCode = regexp.MustCompile(`Finding\{+\s*(Object|Problem|Fix):`)
	codeInManual       = regexp.MustCompile("(?m)^\\| `([a-z_]+)` \\|")
)

func TestTheManualListsEveryCode(t *testing.T) {
	reported := map[string]bool{}
	source := os.DirFS("..")
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for _, match := range codeInSource.FindAllSubmatch(text, -1) {
			reported[string(match[1])] = true
		}
		if findingWithoutCode.Match(text) {
			t.Errorf("%s makes a finding that does not begin with its code", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../../../docs/migration-findings.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range codeInManual.FindAllSubmatch(manual, -1) {
		code := string(match[1])
		if !reported[code] {
			t.Errorf("the manual lists %s twice, or nothing reports it", code)
		}
		delete(reported, code)
	}
	if len(reported) > 0 {
		t.Errorf("the manual lacks %v", slices.Sorted(maps.Keys(reported)))
	}
}
