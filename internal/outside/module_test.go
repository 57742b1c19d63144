//go:build outside

package outside

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var stringID = regexp.MustCompile(`(?i)"id": ?"[1-9]\d{17,18}"`)

func wantStringID(t *testing.T, output string) {
	t.Helper()
	if !stringID.MatchString(output) {
		t.Errorf("the program printed no ID as a JSON string:\n%s", output)
	}
}

func TestImportsBringOnlyWhatTheyNeed(t *testing.T) {
	repo := clone(t)
	for _, tc := range []struct {
		pkg   string
		needs string // in go.sum
		alone bool   // compiles nothing but Snowkey and the standard library
	}{
		{"sqltype", module, true},
		{"opaque", module, true},
		{"bridge", module, true},
		{"core", module, true},
		{"lease", module, true},
		{"gormplugin", "gorm.io/gorm", false},
		{"entmixin", "entgo.io/ent", false},
		{"migrate", "github.com/jackc/pgx", false},
	} {
		t.Run(tc.pkg, func(t *testing.T) {
			w := viaGit(t, repo).newModule()
			w.write("main.go", "package main\n\nimport _ \""+module+"/"+tc.pkg+"\"\n\nfunc main() {}\n")
			w.run("go", "mod", "tidy")
			sums := w.read("go.sum")
			for _, other := range []string{
				module, "gorm.io/gorm", "entgo.io/ent", "github.com/jackc/pgx", "testcontainers", "modernc.org/sqlite",
			} {
				if got, want := strings.Contains(sums, other), other == module || other == tc.needs; got != want {
					t.Errorf("go.sum has %s: %v, want %v", other, got, want)
				}
			}
			compiled := w.run("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}", ".")
			if strings.Contains(compiled, "go-sql-driver") {
				t.Error("it compiles the MySQL driver")
			}
			if others := strings.Fields(strings.ReplaceAll(compiled, module, "")); tc.alone && len(others) > 0 {
				t.Errorf("it compiles %v", others)
			}
		})
	}
}

// The quickstart and the README's whole programs run in a module of their own.
func TestProgramsInAnotherModule(t *testing.T) {
	eachRoute(t, func(t *testing.T, w workspace) {
		run := func(source string) string {
			w.write("main.go", source)
			w.run("go", "mod", "tidy")
			return w.run("go", "run", ".")
		}
		wantStringID(t, run(workspace{t: t, dir: root}.read("examples/quickstart/main.go")))
		for _, b := range readBlocks(t, "README.md") {
			if b.isFile() && strings.Contains(b.text, "func main()") {
				run(b.text)
			}
		}
	})
}

func TestEntStepsFromAnEmptyModule(t *testing.T) {
	eachRoute(t, func(t *testing.T, w workspace) {
		var output string
		for _, b := range readBlocks(t, "docs/ent.md") {
			switch {
			case b.section != "From an empty module":
			case b.language == "sh":
				output = w.run("sh", "-ec", b.text)
			case b.isFile():
				comment, _, _ := strings.Cut(b.text, "\n")
				w.write(strings.TrimPrefix(comment, "// "), b.text)
			}
		}
		wantStringID(t, output)
	})
}

// An example's own test runs it, on the databases that it supports.
func TestEveryExampleHasATest(t *testing.T) {
	const untested = `{{if and (eq .Name "main") (not .TestGoFiles) (not .XTestGoFiles)}}{{.ImportPath}}{{end}}`
	if got := (workspace{t: t, dir: root}).run("go", "list", "-f", untested, "./examples/..."); got != "" {
		t.Errorf("no test runs:\n%s", got)
	}
}

func TestInstallTheCommand(t *testing.T) {
	repo := clone(t)
	w := viaGit(t, repo)
	w.with("GOBIN="+w.dir).run("go", "install", module+"/cmd/snowkey@latest")
	want := "v0.0.0-20260101000000-" + repo.run("git", "rev-parse", "HEAD")[:12]
	if got := w.run(filepath.Join(w.dir, "snowkey"), "--version"); !strings.Contains(got, want) {
		t.Errorf("--version printed %q, want %s", got, want)
	}
}
