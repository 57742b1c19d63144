package postgres

import (
	"fmt"
	"time"

	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// announce reports that a step has begun.
func (s *session) announce(step, steps int, title string) {
	s.progress = run.Progress{Step: step, Steps: steps, Title: title}
	s.opts.Progress(s.progress)
}

// reportFraction reports the share of the step that is done, if it has grown.
func (s *session) reportFraction(fraction float64) {
	if fraction > s.progress.Fraction {
		s.progress.Fraction = fraction
		s.opts.Progress(s.progress)
	}
}

// reportRows reports how many rows the step has done, and about how many it has in all.
func (s *session) reportRows(done, total int64) {
	if done > 0 {
		s.progress.Done, s.progress.Total = done, total
		s.opts.Progress(s.progress)
	}
}

func (s *session) reportWaiting(blocker string) {
	waiting := s.progress
	waiting.Waiting = blocker
	s.opts.Progress(waiting)
}

func (s *session) reportLocked(d time.Duration) {
	locked := s.progress
	locked.Locked = d
	s.opts.Progress(locked)
}

func (s *session) warn(warning string) {
	s.opts.Progress(run.Progress{Step: 1, Steps: 1, Title: "check the options", Warning: warning})
}

// warnOfLockTimeout warns if a writer would notice a deadlock with the migration before it gives way.
func (s *session) warnOfLockTimeout() {
	if s.conn.LockTimeout >= s.conn.DeadlockTimeout {
		s.warn(fmt.Sprintf("--lock-timeout (%v) reaches the server's deadlock_timeout (%v), so the application's "+
			"transactions can fail with deadlocks; keep it lower", s.conn.LockTimeout, s.conn.DeadlockTimeout))
	}
}
