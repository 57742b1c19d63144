//go:build outside

package outside

import (
	"errors"
	"go/types"
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"
)

// prelude declares the variables that every page may take for granted.
const prelude = `
var (
	ctx    context.Context
	err    error
	dsn    string
	gen    *core.Generator
	id     sqltype.ID
	db     *gorm.DB
	client *ent.Client
	w      http.ResponseWriter
	r      *http.Request
)
`

func checkPage(l *library, blocks []block) error {
	p := pageChecker{library: l, declared: map[string]types.Object{}, imported: map[string]string{}}
	errs := []error{p.check(block{page: "prelude", line: 1, text: prelude})}
	for _, b := range blocks {
		if b.language == "go" {
			errs = append(errs, p.check(b))
		}
	}
	return errors.Join(errs...)
}

func TestDocs(t *testing.T) {
	pages, err := fs.Glob(os.DirFS(root), "docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages: %v", err)
	}
	l := newLibrary(t)
	for _, page := range append(pages, "README.md") {
		t.Run(path.Base(page), func(t *testing.T) {
			if err := checkPage(l, readBlocks(t, page)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestPageChecker(t *testing.T) {
	l := newLibrary(t)
	for _, tc := range []struct {
		blocks []string
		want   string // in the error; empty for none
	}{
		{[]string{
			"x, err := gen.Next(ctx)\nif err != nil {\nreturn nil, err\n}",
			"func f() string { return x.String() }",
		}, ""},
		{[]string{"type T struct{ a int }\nv := T{a: 1}", "v.a++", "type T string\nvar db *sql.DB\ndb.Ping()"}, ""},
		{[]string{"type T struct{}", "func (T) M(int) {}"}, ""},
		{[]string{"type T struct{}", "func (t *T) M() { t.missing() }"}, "t.missing undefined"},
		{[]string{"for i := 0; i < 2; i++ {\n}\nid = gen.Next(ctx)"}, "page.md:4: assignment mismatch"},
		{[]string{"core.Missing()"}, "undefined: core.Missing"},
		{[]string{"return missing, err"}, "undefined: missing"},
		{[]string{"func f() int { return 1, 2 }"}, "too many return values"},
		{[]string{"db.Create(...)"}, "expected operand"},
		{[]string{"if err != nil {"}, "expected"},
		{[]string{"package main\nimport \"os\"\nfunc main() {}"}, "imported and not used"},
		{[]string{"package main\nfunc main() { gen.Next(nil) }"}, "undefined: gen"},
	} {
		err := checkPage(l, parseBlocks("page.md", "```go\n"+strings.Join(tc.blocks, "\n```\n```go\n")+"\n```\n"))
		if (err == nil) != (tc.want == "") || (err != nil && !strings.Contains(err.Error(), tc.want)) {
			t.Errorf("%q: got error %v, want %q", tc.blocks, err, tc.want)
		}
	}
}
