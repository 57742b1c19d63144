//go:build outside

package outside

import (
	"cmp"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const exampleClient = module + "/examples/ent/ent"

var (
	// readersClient matches the import path of a reader's own generated ent code.
	readersClient = regexp.MustCompile(`^example\.com/[^/]+/ent\b`)
	notForReaders = regexp.MustCompile(`(^|/)(internal|vendor)(/|$)|^ariga\.io/|/testcontainers/`)
)

// library holds the packages that the manual may use without importing them:
// the standard library, ours, and those that we import.
type library struct {
	fset     *token.FileSet
	compiled types.Importer
	paths    map[string][]string // by package name, the likeliest first
}

func newLibrary(t *testing.T) *library {
	t.Helper()
	repo := workspace{t: t, dir: root}
	l := &library{fset: token.NewFileSet(), paths: map[string][]string{"entsql": {"entgo.io/ent/dialect/sql"}}}
	l.compiled = importer.ForCompiler(l.fset, "gc", func(path string) (io.ReadCloser, error) {
		export, err := repo.try("go", "list", "-export", "-f", "{{.Export}}", path)
		if err != nil {
			return nil, err
		}
		return os.Open(export)
	})

	const withImports = `{{.ImportPath}} {{join .Imports " "}} {{join .TestImports " "}} {{join .XTestImports " "}}`
	paths := strings.Fields(repo.run("go", "list", "-e", "-f", withImports, "./...", "std"))
	paths = slices.DeleteFunc(paths, notForReaders.MatchString)
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	})
	listNames := []string{"list", "-e", "-f", "{{.Name}} {{.ImportPath}}"}
	names := repo.run("go", slices.Concat(listNames, slices.Compact(paths))...)
	for line := range strings.SplitSeq(names, "\n") {
		name, path, _ := strings.Cut(line, " ")
		l.paths[name] = append(l.paths[name], path)
	}
	return l
}

func (l *library) Import(path string) (*types.Package, error) {
	return l.compiled.Import(readersClient.ReplaceAllString(path, exampleClient))
}

// bestPackage returns the package of that name which has most of the members.
// The one that the page has imported, if any, wins a tie.
func (l *library) bestPackage(imported, name string, members []string) (best string) {
	most := -1
	for _, path := range slices.Concat(strings.Fields(imported), l.paths[name]) {
		pkg, err := l.Import(path)
		if err != nil {
			continue // the checker reports the name as undefined
		}
		found := 0
		for _, member := range members {
			if pkg.Scope().Lookup(member) != nil {
				found++
			}
		}
		if found > most {
			best, most = path, found
		}
	}
	return best
}
