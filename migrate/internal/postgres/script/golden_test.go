package script

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden compares the SQL of every phase with the files in testdata, whose README describes them.
func TestGolden(t *testing.T) {
	for _, schema := range []string{"shop", "text", "awkward", "dependents"} {
		t.Run(schema, func(t *testing.T) {
			for name, sql := range phases(readPlan(t, schema)) {
				compare(t, filepath.Join("testdata", schema, name+".sql"), sql)
			}
		})
	}
}

func readPlan(t *testing.T, schema string) *model.Plan {
	t.Helper()
	stored, err := os.ReadFile(filepath.Join("testdata", schema, "plan.json"))
	if err != nil {
		t.Fatal(err)
	}
	return must(state.DecodePlan(stored))
}

// must is for calls that fail only if a template or a fixture is faulty.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// phases returns the text of each golden file by its name.
func phases(p *model.Plan) map[string]string {
	started := must(Start(p))
	whole, uuids, bigints := []model.Piece{p.Parts()}, model.Everywhere(model.UUID), model.Everywhere(model.Bigint)
	cutOver := must(Cutover(p, whole, uuids))
	return map[string]string{
		"prepare":                 printSteps([]Step{must(Prepare(p, nil))}),
		"start":                   printSteps(started),
		"cutover":                 printSteps(cutOver),
		"finalize":                printSteps(must(Finalize(p))),
		"rollback_before_cutover": printSteps(must(Rollback(p, nil, uuids, finished(started)))),
		"rollback_after_cutover":  printSteps(must(Rollback(p, whole, bigints, finished(started, cutOver)))),
		"verify":                  printChecks(p, model.UUID) + printChecks(p, model.Bigint),
		"other_paths": section("seed, when tables share keys", must(MakeMap(p, false))) +
			section("seed, when there is a map already", must(UpdateMap(p, "", false))) +
			section("catch up, in the command that seeded", must(UpdateMap(p, "1234", true))) +
			section("purge", Purge(false)),
	}
}

func finished(commands ...[]Step) func(string) bool {
	names := map[string]bool{}
	for _, steps := range commands {
		for _, step := range steps {
			names[step.Name] = true
		}
	}
	return func(name string) bool { return names[name] }
}

var kindNames = map[Kind]string{
	Brief: "brief", Slow: "slow", Seed: "seed", CatchUp: "catch-up", Backfill: "backfill",
	Build: "build", Verify: "verify", Swap: "swap", Record: "record", Inspect: "inspect",
}

func printSteps(steps []Step) string {
	var text strings.Builder
	for _, step := range steps {
		storedAs := step.Name + strings.Join(state.SwapSteps(step.Parts, step.To), "\n--     ")
		heading := fmt.Sprintf("%s\n-- A %s step, stored as: %s", step.Title, kindNames[step.Kind], storedAs)
		if len(step.Views) > 0 {
			heading += fmt.Sprint("\n-- Locks the views ", step.Views)
		}
		if len(step.Tables) > 0 {
			heading += fmt.Sprint("\n-- Locks the tables ", step.Tables)
		}
		text.WriteString(section(heading, step.SQL))
	}
	return text.String()
}

func printChecks(p *model.Plan, shape model.Shape) string {
	var text strings.Builder
	for _, check := range must(Checks(p, model.Everywhere(shape))) {
		text.WriteString(section(fmt.Sprintf("%s, in the %s shape", check.Subject, shape), []string{check.SQL}))
	}
	return text.String()
}

func section(heading string, statements []string) string {
	text := "-- ==== " + heading + "\n"
	for _, statement := range statements {
		text += statement + ";\n"
	}
	return text + "\n"
}

func compare(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got != string(want) {
		t.Errorf("the SQL differs from %s; run this test with -update, and review the change with git diff", path)
	}
}
