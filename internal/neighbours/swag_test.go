package neighbours

import (
	"encoding/json"
	"io"
	"log"
	"os"
	"path/filepath"
	"testing"

	"github.com/swaggo/swag/gen"

	. "github.com/snowkey-go/snowkey/internal/neighbours/fixture"
)

type swagSchema struct {
	Type       string
	Enum       []int64
	Items      *swagSchema
	Properties map[string]swagSchema
}

// describePost runs `swag init --parseDependency` on testdata/swag.
func describePost(t *testing.T, overridesFile string) map[string]swagSchema {
	t.Helper()
	output := t.TempDir()
	Check(t, gen.New().Build(&gen.Config{
		SearchDir:       "testdata/swag",
		MainAPIFile:     "api.go",
		OverridesFile:   overridesFile,
		ParseDependency: 1,
		ParseGoList:     true,
		OutputDir:       output,
		OutputTypes:     []string{"json"},
		Debugger:        log.New(io.Discard, "", 0),
	}))
	var spec struct{ Definitions map[string]swagSchema }
	Check(t, json.Unmarshal(Must(os.ReadFile(filepath.Join(output, "swagger.json"))), &spec))
	return spec.Definitions["api.Post"].Properties
}

func TestSwagNeedsOverrides(t *testing.T) {
	plain := describePost(t, "")
	Equal(t, "uuid.UUID", plain["old"].Type, "string")
	Equal(t, "sqltype.ID", plain["number"], swagSchema{Type: "integer"})
	Equal(t, "opaque.ID", plain["sealed"].Type, "array")
	Equal(t, "opaque.ID with a tag", plain["tagged"].Type, "string")

	overridden := describePost(t, "testdata/swag/.swaggo")
	for _, name := range []string{"old", "number", "null", "user", "sealed", "pointer", "nullable", "order"} {
		Equal(t, name, overridden[name].Type, "string")
	}
	Equal(t, "list", overridden["list"], swagSchema{Type: "array", Items: &swagSchema{Type: "string"}})
}
