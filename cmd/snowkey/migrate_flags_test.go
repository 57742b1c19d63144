package main

import (
	"os"
	"testing"
)

func TestTheHintRepeatsTheFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("my undo.sql", []byte("SELECT 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, args := range map[string][]string{
		`run "migrate start" again`: {"start"},
		`run "migrate rollback --purge --rollback-sql 'my undo.sql'" again, with the same --dsn,`: {
			"rollback", "--purge", "--force=false", "--dsn", "postgres://app:secret@db/shop", "--rollback-sql", "my undo.sql",
		},
		`run "migrate run --lock-wait 5m0s --skip 'carts,audit.*' --yes" again`: {
			"run", "-y", "--skip", "carts", "--skip=audit.*", "--lock-wait", "5m",
		},
	} {
		cmd, flags, err := newMigrateCommand().Find(args)
		if err == nil {
			err = cmd.ParseFlags(flags)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := again(cmd); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
