package run

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Choices are the user's decisions.
type Choices struct {
	Layout      string // empty for the default
	Tables      []string
	Skip        []string
	Refs        []string
	Keep        []string
	CreatedAt   []string
	ByteOrder   []string
	Accept      []string
	CutoverSQL  string
	RollbackSQL string
}

// Merge adds the given decisions to the stored ones. Where two are at odds, the given one wins.
func Merge(given, stored Choices) Choices {
	merged := Choices{
		Layout:      cmp.Or(given.Layout, stored.Layout),
		Tables:      stored.Tables,
		Skip:        Union(Without(stored.Skip, given.Tables), given.Skip),
		Refs:        Union(Without(stored.Refs, given.Keep), given.Refs),
		Keep:        Union(Without(stored.Keep, given.Refs), given.Keep),
		CreatedAt:   stored.CreatedAt,
		Accept:      Union(stored.Accept, given.Accept),
		CutoverSQL:  cmp.Or(given.CutoverSQL, stored.CutoverSQL),
		RollbackSQL: cmp.Or(given.RollbackSQL, stored.RollbackSQL),
	}
	if len(given.Tables) > 0 {
		merged.Tables = given.Tables
	}
	// A later creation time overrides an earlier one, so the order counts.
	if len(given.CreatedAt) > 0 {
		merged.CreatedAt = slices.Concat(Without(stored.CreatedAt, given.CreatedAt), given.CreatedAt)
	}
	if len(given.ByteOrder)+len(stored.ByteOrder) > 0 {
		merged.ByteOrder = slices.Concat(Without(stored.ByteOrder, given.ByteOrder), given.ByteOrder)
	}
	return merged
}

// Union returns the names of both lists, sorted and each once.
func Union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Without returns the names that are not among the others.
func Without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// CheckSkipsAll refuses a --skip that could mean either "these too" or "these instead".
func CheckSkipsAll(given, stored Choices) error {
	unnamed := Without(stored.Skip, slices.Concat(given.Skip, given.Tables))
	if len(given.Skip) == 0 || len(unnamed) == 0 {
		return nil
	}
	return fmt.Errorf("%w: it was prepared with --skip %s, which this --skip leaves out; "+
		"name them all, or roll back to forget the stored decisions", ErrWrongPhase, strings.Join(unnamed, ","))
}

// AddsTo reports whether the given decisions say anything that the stored ones do not.
func AddsTo(given, stored Choices) bool {
	return !reflect.DeepEqual(Merge(given, stored), Merge(Choices{}, stored))
}

// ErrOtherChoices refuses decisions that a plan under way can no longer take in.
var ErrOtherChoices = fmt.Errorf(
	"%w: it is under way with other options; give none to carry on, or roll back to change them", ErrWrongPhase)
