// Package conformance_test holds what the migration promises on every kind of server, and runs it on each.
// Under each test, -run /postgres or -run /mysql selects one.
//
// Writers change a schema's rows at random, and each keeps a record of what it has committed. The record
// does its own cascades, so what the applications see is compared with something that no database made.
package conformance_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

var (
	seeds     = flag.Int("seeds", 2, "how many random schemas to migrate")
	liveSeeds = flag.Int("live-seeds", 0, "how many random schemas to migrate under live writers")
	fromSeed  = flag.Int("from-seed", 4, "the seed of the first random schema")
	thorough  = flag.Bool("thorough", false, "roll back from each statement, and kill a migration of more tables")
	overlap   = flag.Int("overlap", 15, "how many transactions each live writer commits in each phase")
)

func TestMain(m *testing.M) { testdb.Main(m) }

// opener makes an empty database. Where UUIDs can be stored in several ways, the variant chooses one.
type opener func(t *testing.T, variant int) backend

func onEachBackend(t *testing.T, test func(*testing.T, opener)) {
	t.Parallel()
	aloneOnEachBackend(t, test)
}

// aloneOnEachBackend is for tests whose writers keep writing. On MySQL a new view in any database makes the
// server prepare again each statement that calls a procedure, which fails if it happens too often in a row.
// Those tests must not forgive that error, since the migration itself can cause it.
func aloneOnEachBackend(t *testing.T, test func(*testing.T, opener)) {
	for name, open := range map[string]opener{"postgres": openPostgres, "mysql": openMySQL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open)
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// difference describes how two sets of lines differ. It is empty if they do not.
func difference(got, want []string) string {
	extra, missing := slices.Clone(got), []string(nil)
	for _, line := range want {
		if i := slices.Index(extra, line); i >= 0 {
			extra = slices.Delete(extra, i, i+1)
		} else {
			missing = append(missing, line)
		}
	}
	if len(extra)+len(missing) == 0 {
		return ""
	}
	return "has too many:\n  " + strings.Join(extra, "\n  ") + "\nand lacks:\n  " + strings.Join(missing, "\n  ")
}

func sameLines(t *testing.T, what string, got, want []string) {
	t.Helper()
	if d := difference(got, want); d != "" {
		t.Fatalf("%s %s", what, d)
	}
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func filter[T any](items []T, match func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !match(item) })
}
