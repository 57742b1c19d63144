package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/snowkey-go/snowkey/migrate"
)

const logInterval = 5 * time.Second

// progressPrinter shows a line for each step, and for a long one a bar on a terminal or more lines in a log.
type progressPrinter struct {
	w             io.Writer
	terminal      bool
	bar           *progressbar.ProgressBar
	began, logged time.Time
}

func newProgressPrinter(w io.Writer) *progressPrinter {
	file, ok := w.(*os.File)
	return &progressPrinter{w: w, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

func (p *progressPrinter) report(e migrate.Progress) {
	switch {
	case e.Waiting != "":
		p.finish()
		fmt.Fprintf(p.w, "  waiting for %s\n", e.Waiting)
	case e.Total == 0 && e.Done == 0:
		p.finish()
		if e.Steps > 1 {
			fmt.Fprintf(p.w, "[%d/%d] ", e.Step, e.Steps)
		}
		fmt.Fprintln(p.w, e.Title)
		p.began, p.logged = time.Now(), time.Now()
	case p.terminal:
		p.draw(e)
	case time.Since(p.logged) >= logInterval:
		p.logged = time.Now()
		rate := float64(e.Done) / time.Since(p.began).Seconds()
		left := time.Duration(float64(e.Total-e.Done)/rate) * time.Second
		fmt.Fprintf(p.w, "  %d of about %d rows, %.0f rows/s, %v left\n", e.Done, e.Total, rate, left)
	}
}

func (p *progressPrinter) draw(e migrate.Progress) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(e.Total+1, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	// The total is an estimate, and a bar that reached it could not be drawn again.
	p.bar.ChangeMax64(e.Total + 1)
	_ = p.bar.Set64(e.Done) // a bar that cannot be drawn must not stop a migration
}

func (p *progressPrinter) finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
