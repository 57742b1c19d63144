package gormplugin

import (
	"slices"
	"testing"
)

func TestSplitIndex(t *testing.T) {
	for definition, want := range map[string][]string{ // the keys, then the predicate
		"": {""},
		`CREATE UNIQUE INDEX "a(" ON [b,)] (x, y DESC)`:                          {"x", "y", ""},
		"CREATE UNIQUE INDEX i ON t(f(x, 'it''s,)') asc, `(`)where(x IN (1, 2))": {"f(x, 'it''s,)')", "`(`", "(x IN (1, 2))"},
		"CREATE UNIQUE INDEX i -- (\n ON t (x /* , */ + x_desc)\nWHERE y -- why": {"x   + x_desc", "y"},
	} {
		keys, where := splitIndex(definition)
		if got := slices.Concat(keys, []string{where}); !slices.Equal(got, want) {
			t.Errorf("%s\ngot  %q\nwant %q", definition, got, want)
		}
	}
}
