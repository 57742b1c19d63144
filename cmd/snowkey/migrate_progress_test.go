package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

// printed plays three long steps, and a short one, in virtual time.
func printed(t *testing.T, terminal bool) string {
	t.Helper()
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		p := newProgressPrinter(&out)
		p.terminal = terminal
		for i, e := range []migrate.Progress{
			{Title: "seed"},
			{Title: "fill", Done: 1000, Total: 5000},
			{Title: "index", Fraction: 0.25},
		} {
			p.report(migrate.Progress{Step: i + 1, Steps: 4, Title: e.Title})
			time.Sleep(3 * time.Second)
			if i > 0 {
				p.report(e)
			}
			time.Sleep(2100 * time.Millisecond)
		}
		time.Sleep(10 * time.Second)
		p.report(migrate.Progress{Waiting: "backend 7"})
		p.report(migrate.Progress{Step: 4, Steps: 4, Title: "publish"})
		p.finish()
		time.Sleep(time.Minute)
	})
	return out.String()
}

func TestProgressInALog(t *testing.T) {
	const want = `[1/4] seed
  running for 5s
[2/4] fill
  1000 of about 5000 rows, 200 rows/s, 20s left
[3/4] index
  about 42% done, 7s left
  about 83% done, 2s left
  running for 15s
  waiting for backend 7
[4/4] publish
`
	if got := printed(t, false); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestProgressOnATerminal(t *testing.T) {
	got := printed(t, true)
	for _, part := range []string{"running for 5s", "200 rows/s, 20s left", "about 42% done, 7s left"} {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from %q", part, got)
		}
	}
	var stays []string
	for line := range strings.Lines(got) {
		stays = append(stays, line[strings.LastIndex(line, "\r")+1:])
	}
	want := "[1/4] seed\n[2/4] fill\n[3/4] index\n  waiting for backend 7\n[4/4] publish\n"
	if strings.Join(stays, "") != want {
		t.Errorf("the screen keeps %q, want %q", stays, want)
	}
}
