package neighbours

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/snowkey-go/snowkey/entmixin" // so that a change there outdates the cached result
	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
)

func TestGeneratedCode(t *testing.T) {
	for _, name := range []string{"entkeys", "entgql", "entapi", "gqlgen"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := "./testdata/" + name
			removeGenerated := func() { Check(t, os.RemoveAll(filepath.Join(folder, "generated"))) }
			removeGenerated()
			t.Cleanup(removeGenerated)

			dependOn(t, folder)
			runGo(t, "generate", folder)
			Contains(t, runGo(t, "test", "-count=1", "-v", folder), "--- PASS")
		})
	}
}

// dependOn lists the folder, so that a change there outdates this test's cached result.
func dependOn(t *testing.T, folder string) {
	t.Helper()
	Check(t, filepath.WalkDir(folder, func(_ string, _ fs.DirEntry, err error) error { return err }))
}

func runGo(t *testing.T, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return string(output)
}
