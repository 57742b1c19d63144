package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/snowkey-go/snowkey/migrate"
)

const logInterval = 5 * time.Second

// progressPrinter shows a line for each step, and for a long one a bar on a terminal or more lines
// in a log. Where the server cannot tell how far a step has come, it shows the time that has passed.
type progressPrinter struct {
	w        io.Writer
	terminal bool

	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	timer *time.Timer // set while a step runs
	began time.Time
	last  migrate.Progress
	// lastAt is how far into the step the last report came.
	lastAt time.Duration
}

func newProgressPrinter(w io.Writer) *progressPrinter {
	file, ok := w.(*os.File)
	return &progressPrinter{w: w, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

func (p *progressPrinter) report(e migrate.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case e.Warning != "":
		p.clear()
		fmt.Fprintf(p.w, "warning: %s\n", e.Warning)
	case e.Waiting != "":
		p.clear()
		fmt.Fprintf(p.w, "  waiting for %s\n", e.Waiting)
	case e.Locked > 0:
		p.clear()
		fmt.Fprintf(p.w, "  locked for %v\n", e.Locked.Round(time.Millisecond))
	case e.Done == 0 && e.Fraction == 0:
		p.clear()
		if e.Steps > 1 {
			fmt.Fprintf(p.w, "[%d/%d] ", e.Step, e.Steps)
		}
		fmt.Fprintln(p.w, e.Title)
		p.began, p.last = time.Now(), e
		p.showLater()
	default:
		p.last, p.lastAt = e, time.Since(p.began)
	}
}

// showLater keeps showing the last report, until the next step or finish.
func (p *progressPrinter) showLater() {
	interval := logInterval
	if p.terminal {
		interval = 250 * time.Millisecond
	}
	p.stopTimer()
	var timer *time.Timer
	timer = time.AfterFunc(interval, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.timer == timer {
			p.show()
			timer.Reset(interval)
		}
	})
	p.timer = timer
}

func (p *progressPrinter) show() {
	e, passed := p.last, time.Since(p.began)
	text := fmt.Sprintf("running for %v", passed.Truncate(time.Second))
	switch {
	case e.Done > 0:
		e.Fraction = float64(e.Done) / float64(e.Total)
		left := time.Duration(float64(passed) * (1 - e.Fraction) / e.Fraction).Round(time.Second)
		rate := float64(e.Done) / passed.Seconds()
		text = fmt.Sprintf("%d of about %d rows, %.0f rows/s, %v left", e.Done, e.Total, rate, left)
	case e.Fraction > 0:
		// These reports can be far apart, so the estimate runs on between them, until it is overdue.
		if whole := time.Duration(float64(p.lastAt) / e.Fraction); passed < whole {
			e.Fraction = float64(passed) / float64(whole)
			text = fmt.Sprintf("about %.0f%% done, %v left", 100*e.Fraction, (whole - passed).Round(time.Second))
		}
	}
	if !p.terminal {
		fmt.Fprintf(p.w, "  %s\n", text)
		return
	}
	const steps = 1000
	if p.bar == nil {
		// One step is spare, since a full bar could not be drawn again.
		p.bar = progressbar.NewOptions(steps+1, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(16),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	}
	p.bar.Describe(text)
	_ = p.bar.Set(int(e.Fraction * steps)) // a bar that cannot be drawn must not stop a migration
}

// finish ends the last step. It must come before any other output.
func (p *progressPrinter) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopTimer()
	p.clear()
}

func (p *progressPrinter) stopTimer() {
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}

func (p *progressPrinter) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
