package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The files, from the repository's root.
const (
	resultsFile = "internal/bench/results.json"
	pageFile    = "docs/performance.md"
	chartFile   = "docs/performance.svg"
)

var errIncomplete = errors.New("the results are incomplete; run make bench")

// Publish replaces one part of the stored results. Once they are complete, it
// also rewrites the page's tables and the chart.
func Publish(root string, part Part) error {
	results, err := load(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if i := slices.IndexFunc(results, func(p Part) bool { return p.Name == part.Name }); i >= 0 {
		results[i] = part
	} else {
		results = append(results, part)
	}
	if err := results.save(root); err != nil {
		return err
	}
	files, err := results.Render(root)
	if errors.Is(err, errIncomplete) {
		return nil
	}
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	return err
}

// Render returns the page and the chart by file name, and writes nothing.
func (results Results) Render(root string) (map[string]string, error) {
	r := reader{results: results}
	tables, chart := r.tables(), r.chart()
	if len(r.missing) > 0 {
		return nil, fmt.Errorf("%w: no %s", errIncomplete, r.missing[0])
	}
	data, err := os.ReadFile(filepath.Join(root, pageFile))
	if err != nil {
		return nil, err
	}
	page := string(data)
	for name, table := range tables {
		begin, end := "<!-- begin "+name+": written by make bench -->\n", "<!-- end "+name+" -->"
		before, rest, _ := strings.Cut(page, begin)
		_, after, found := strings.Cut(rest, end)
		if !found {
			return nil, fmt.Errorf("%s needs %q and then %q", pageFile, begin, end)
		}
		page = before + begin + "\n" + table + "\n" + end + after
	}
	return map[string]string{pageFile: page, chartFile: chart}, nil
}

func load(root string) (Results, error) {
	data, err := os.ReadFile(filepath.Join(root, resultsFile))
	if err != nil {
		return nil, err
	}
	var results Results
	if err := json.Unmarshal(data, &results); err != nil {
		return nil, fmt.Errorf("%s: %w", resultsFile, err)
	}
	return results, nil
}

var innermost = regexp.MustCompile(`\{[^{}\[\]]*\}|\[[^{}\[\]]*\]`)

func (results Results) save(root string) error {
	data, err := json.MarshalIndent(results, "", "  ")
	if err != nil {
		return err
	}
	// A contender's figures go on one line.
	onOneLine := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	text := innermost.ReplaceAllStringFunc(string(data), onOneLine)
	return os.WriteFile(filepath.Join(root, resultsFile), []byte(text+"\n"), 0o644)
}
