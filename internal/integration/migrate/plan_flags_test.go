package migrate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// withFlags adds a plan's flags to the options. None of their values may need quotes.
func withFlags(opts migrate.Options, flags []string) migrate.Options {
	lists := map[string]*[]string{
		"--ref": &opts.Refs, "--keep": &opts.Keep, "--skip": &opts.Skip, "--accept-function": &opts.AcceptFunctions,
	}
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, " ")
		*lists[name] = append(slices.Clone(*lists[name]), value)
	}
	return opts
}

func TestOneLineOfFlagsSettlesEveryBlockerThatShowsAFlag(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setup string
		opts  migrate.Options
		flags string
	}{
		"one decision raises another": {
			setup: "CREATE TABLE log (account_id uuid); CREATE TABLE old_log () INHERITS (log)",
			flags: "--keep public.log.account_id --keep public.old_log.account_id",
		},
		"a key that is left out needs no references": {
			setup: `CREATE TABLE log (account_id uuid); CREATE TABLE special () INHERITS (accounts);
				CREATE VIEW root AS SELECT name FROM accounts WHERE id = '` + zeroUUID + "'",
			opts:  migrate.Options{Keep: names("special.*")},
			flags: "--skip public.accounts",
		},
		"the likeliest flag contradicts the user's": {
			setup: `CREATE TABLE other (id uuid PRIMARY KEY);
				CREATE TABLE pair (id uuid REFERENCES accounts REFERENCES other)`,
			opts:  migrate.Options{Refs: names("accounts.id"), Skip: names("other")},
			flags: "--ref public.other.id",
		},
		"a flag is of no help": {
			setup: `CREATE TYPE setting AS (owner uuid); CREATE TABLE settings OF setting;
				CREATE VIEW owned AS SELECT name FROM accounts JOIN settings ON owner = id`,
			flags: "--keep public.settings.owner",
		},
		"all of a table's columns are kept but one": {
			setup: "CREATE TABLE log (account_id uuid, label_id uuid, n int); CREATE TABLE more (label_id uuid)",
			opts:  migrate.Options{Keep: names("log.*"), Refs: names("log.label_id")},
			flags: "--ref public.more.label_id",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, twoTables, c.setup)
			first := db.plan(c.opts)
			if got := strings.Join(first.Flags, " "); got != c.flags {
				t.Errorf("got the flags %q, want %q: %v", got, c.flags, first.Blockers)
			}
			var foretold, left []string
			for _, f := range first.Blockers {
				if len(f.Flags) == 0 {
					foretold = append(foretold, f.Code+" "+f.Object)
				}
			}
			for _, f := range db.plan(withFlags(c.opts, first.Flags)).Blockers {
				left = append(left, f.Code+" "+f.Object)
			}
			sameLines(t, "the blockers that the flags leave", left, foretold)
		})
	}
}
