package migrate

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// build makes an index without blocking writers, replacing one that an interrupted build left.
func (s *session) build(ctx context.Context, step script.Step) error {
	var valid *bool
	if err := s.conn.QueryRow(ctx, "SELECT (SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass($1))", step.Index.SQL()).Scan(&valid); err != nil {
		return err
	}
	switch {
	case valid == nil:
	case *valid:
		return nil
	default:
		if err := s.patiently(ctx, "DROP INDEX CONCURRENTLY "+step.Index.SQL()); err != nil {
			return err
		}
	}
	return s.followBuild(ctx, step)
}

// builtSQL gives the share of a concurrent build that is done. Its three passes, which read the
// table, write the index and read the table again, count as a third each.
const builtSQL = `SELECT (CASE
	WHEN phase = 'building index: loading tuples in tree' THEN 1 + tuples_done::float8 / greatest(tuples_total, tuples_done, 1)
	WHEN phase = 'building index: sorting live tuples' THEN 1
	WHEN phase LIKE 'building index%' THEN blocks_done::float8 / greatest(blocks_total, blocks_done, 1)
	WHEN phase = 'index validation: scanning table' THEN 2 + blocks_done::float8 / greatest(blocks_total, blocks_done, 1)
	WHEN phase LIKE '%validation%' THEN 2
	WHEN phase = 'waiting for old snapshots' THEN 3
	ELSE 0 END) / 3 FROM pg_stat_progress_create_index WHERE pid = $1`

// followBuild runs a build, and reports how far it has come and whom it waits for.
func (s *session) followBuild(ctx context.Context, step script.Step) error {
	built := make(chan float64, 1)
	w := s.watchWith(ctx, s.patientInterval(), func(ctx context.Context, conn *pgx.Conn) {
		var fraction float64
		if conn.QueryRow(ctx, builtSQL, s.pid).Scan(&fraction) == nil && len(built) == 0 {
			built <- fraction
		}
	})
	defer w.stop()
	ctx, cancel := context.WithCancel(ctx)
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		err = s.watched(ctx, w, step.SQL...)
	}()
	defer func() { cancel(); <-ended }() // should the callback panic
	for named := 0; ; {
		select {
		case <-ended:
			return err
		case fraction := <-built:
			if seen := w.last(); seen.PID != named {
				named = seen.PID
				s.reportWaiting(seen.Blocker)
			}
			if fraction > s.progress.Fraction {
				s.progress.Fraction = fraction
				s.opts.Progress(s.progress)
			}
		}
	}
}
