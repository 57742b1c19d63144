package migrate

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// announce reports that a step has begun.
func (s *session) announce(step, steps int, title string) {
	s.progress = Progress{Step: step, Steps: steps, Title: title}
	s.opts.Progress(s.progress)
}

// advance reports the share of the step that is done, if it has grown.
func (s *session) advance(fraction float64) {
	if fraction > s.progress.Fraction {
		s.progress.Fraction = fraction
		s.opts.Progress(s.progress)
	}
}

func (s *session) reportWaiting(blocker string) {
	waiting := s.progress
	waiting.Waiting = blocker
	s.opts.Progress(waiting)
}

// follow runs statements patiently, and reports how far they have come and whom they wait for.
// fractionSQL tells the first, given their backend's pid.
func (s *session) follow(ctx context.Context, fractionSQL string, sql ...string) error {
	fractions := make(chan float64, 1)
	w := s.watchWith(ctx, s.patientInterval(), func(ctx context.Context, conn *pgx.Conn) {
		var fraction float64
		if conn.QueryRow(ctx, fractionSQL, s.pid).Scan(&fraction) == nil && len(fractions) == 0 {
			fractions <- fraction
		}
	})
	defer w.stop()
	ctx, cancel := context.WithCancel(ctx)
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = s.watched(ctx, w, sql...)
	}()
	defer func() { cancel(); <-ended }() // should the callback panic
	for named := 0; ; {
		select {
		case <-ended:
			return err
		case fraction := <-fractions:
			if seen := w.last(); seen.PID != named {
				named = seen.PID
				s.reportWaiting(seen.Blocker)
			}
			s.advance(fraction)
		}
	}
}
