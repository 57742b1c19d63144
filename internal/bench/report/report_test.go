package report

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../../.."

var update = flag.Bool("update", false, "rewrite the page's tables and the chart from results.json")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(root, name string) string { return string(must(os.ReadFile(filepath.Join(root, name)))) }

func TestPageMatchesResults(t *testing.T) {
	results := must(load(root))
	if *update {
		if err := Publish(root, results[0]); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range must(results.Render(root)) {
		if read(root, name) != want {
			t.Errorf("%s differs from the results; run go test -C internal/bench ./report -update", name)
		}
	}
}

func TestRatiosAreTakenWithinARound(t *testing.T) {
	// The medians of the times, 20 and 90, would give 4.5.
	got := Summarize(map[string][]Figures{
		Snowkey: {{Nanos: 10}, {Nanos: 20}, {Nanos: 50}},
		ULID:    {{Nanos: 30}, {Nanos: 90}, {Nanos: 100}},
	})[ULID]
	if got[Nanos] != 90 || got[ratio] != 3 || got[ratioLow] != 2 || got[ratioHigh] != 4.5 {
		t.Errorf("got %v", got)
	}
}

func TestPublishJudgesOnePartAndKeepsTheRest(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{resultsFile, pageFile} {
		path := filepath.Join(dir, name)
		text := []byte(read(root, name) + "\n")
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for _, tc := range []struct {
		name, contender string
		ratio           float64
		want            string
	}{
		{NextAlone, BareSwap, 0.8, "| +25.0% | at most +10.0% | **missed** |"},
		{NextAlone, BareSwap, 1.25, "| -20.0% | at most +10.0% | met |"},
		{NextAlone, UUIDv7, 4.9, "| 4.9× | at least 5× | **missed** |"},
		{NextAlone, UUIDv7, 5, "| 5× | at least 5× | met |"},
	} {
		part := must(load(dir))[0]
		part.Machine = "an abacus"
		figures := part.Cases[tc.name][tc.contender]
		figures[ratio], figures[ratioLow], figures[ratioHigh] = tc.ratio, tc.ratio, tc.ratio
		if err := Publish(dir, part); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{
			tc.want, "| an abacus |", "| " + must(load(root))[1].Machine + " |", "\n## Migration\n",
		} {
			if !strings.Contains(read(dir, pageFile), want) {
				t.Errorf("the page lacks %q", want)
			}
		}
	}
}

func TestRenderRefusesIncompleteResults(t *testing.T) {
	if _, err := must(load(root))[1:].Render(root); !errors.Is(err, errIncomplete) {
		t.Errorf("got error %v", err)
	}
}
