//go:build outside

package outside

import (
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

// The recipes' Go code runs as printed, under the tests in testdata, in a module
// of its own: those tests need the libraries that Snowkey takes over from.
func TestRecipes(t *testing.T) {
	source := workspace{t: t, dir: "testdata"}.read("recipes_test.go")
	w := viaReplace(t, clone(t))
	for _, b := range readBlocks(t, "docs/recipes.md") {
		switch {
		case b.language == "go" && !strings.HasPrefix(b.text, "import "):
			source += b.text
		case b.language == skippedGo && b.section == "Prometheus":
			source += b.text
		case b.language == "sql" && b.section == "Recipes":
			w.write("schema.sql", b.text)
		case b.language == "sql" && b.section == "Time ranges":
			w.write("made.sql", b.text)
		}
	}
	w.write("recipes_test.go", source)
	w.run("go", "mod", "edit",
		"-require", "github.com/bwmarrin/snowflake@v0.3.0",
		"-require", "github.com/sony/sonyflake@v1.2.0")
	w.run("go", "mod", "edit", "-require", "github.com/prometheus/client_golang@v1.23.2")
	w.run("go", "mod", "tidy")
	w.with("DATABASE_URL="+testdb.StartPostgres(t).DSN()).run("go", "test", "-count=1", ".")
}
