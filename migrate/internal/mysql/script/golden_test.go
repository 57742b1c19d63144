package script

import (
	"encoding/json"
	"flag"
	"os"
	"testing"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden compares the SQL for testdata/plan.json, users and their posts on MySQL, with the files beside it.
// A change to a trigger or a procedure there must still work with the ones that an earlier release made.
func TestGolden(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	stored, err := os.ReadFile("testdata/plan.json")
	check(err)
	plan := &model.Plan{}
	check(json.Unmarshal(stored, plan))
	plan.Bits, err = run.LayoutBits("")
	check(err)
	online, export := &Writer{Plan: plan, Database: "shop"}, &Writer{Plan: plan}
	for path, write := range map[string]func() (string, error){
		"testdata/online.sql": online.Review,
		"testdata/export.sql": export.Export,
	} {
		sql, err := write()
		check(err)
		if *update {
			check(os.WriteFile(path, []byte(sql), 0o644))
		}
		want, err := os.ReadFile(path)
		check(err)
		if sql != string(want) {
			t.Errorf("%s differs; run the test with -update, and review the change", path)
		}
	}
}
