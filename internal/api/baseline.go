package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// check fails unless the baseline has exactly these features.
func check(path string, features []string) error {
	removed, added, err := compare(path, features)
	switch {
	case err != nil:
		return err
	case len(removed) > 0:
		return incompatible(removed, added)
	case len(added) > 0:
		return errors.New(marked("+", added) + "These additions are not recorded. Run `make api-baseline`.")
	}
	return nil
}

// record rewrites the baseline, unless that would drop a line from it.
func record(path string, features []string) error {
	removed, added, err := compare(path, features)
	if err != nil {
		return err
	}
	if len(removed) > 0 {
		return incompatible(removed, added)
	}
	return os.WriteFile(path, []byte(strings.Join(features, "\n")+"\n"), 0o644)
}

func compare(path string, features []string) (removed, added []string, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return without(recorded, features), without(features, recorded), nil
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func incompatible(removed, added []string) error {
	const advice = "The lines marked - were removed or changed, which breaks users' code. Restore them."
	return errors.New(marked("-", removed) + marked("+", added) + advice)
}

func marked(mark string, lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&text, mark, line)
	}
	return text.String()
}
