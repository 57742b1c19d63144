package run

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
	codeInSource       = regexp.MustCompile(`(?:\bkind\{|\bCode:|\bconst rowsOutOfStep =)\s*"([a-z_]+)"`)
	findingWithoutCode = regexp.MustCompile(`Finding\{+\s*(Object|Problem|Fix):`)
	codeInManual       = regexp.MustCompile("(?m)^\\| `([a-z_]+)` \\|")
)

func TestTheManualListsEveryCode(t *testing.T) {
	pages := map[string]string{"postgres": "migration-findings.md", "mysql": "migration-mysql-findings.md"}
	for backend, page := range pages {
		reported := codesIn(t, "../"+backend)
		maps.Copy(reported, codesIn(t, "."))
		manual, err := os.ReadFile("../../../docs/" + page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range codeInManual.FindAllSubmatch(manual, -1) {
			code := string(match[1])
			if !reported[code] {
				t.Errorf("%s lists %s twice, or nothing reports it", page, code)
			}
			delete(reported, code)
		}
		if len(reported) > 0 {
			t.Errorf("%s lacks %v", page, slices.Sorted(maps.Keys(reported)))
		}
	}
}

func codesIn(t *testing.T, folder string) map[string]bool {
	reported := map[string]bool{}
	source := os.DirFS(folder)
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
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
	return reported
}
