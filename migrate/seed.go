package migrate

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/script"
)

// seed gives the old rows their IDs. No trigger uses the map yet, so no writer waits for it.
func (s *session) seed(ctx context.Context) error {
	if err := s.conn.QueryRow(ctx, "SELECT pg_snapshot_xmin(pg_current_snapshot())::xid::text").Scan(&s.seededUpTo); err != nil {
		return err
	}
	if err := s.fillMap(ctx); err != nil {
		return err
	}
	s.hasMap = true
	if err := s.outlastSnapshots(ctx); err != nil {
		return err
	}
	// This lets lookups be answered from the index alone.
	return s.patiently(ctx, "VACUUM (ANALYZE, TRUNCATE false) snowkey.map")
}

func (s *session) fillMap(ctx context.Context) error {
	if s.hasMap {
		return s.patiently(ctx, script.UpdateMap(s.plan, "", false)...)
	}
	err := s.follow(ctx, script.SeededSQL(), script.MakeMap(s.plan, true)...)
	if hasCode(err, "23505") { // tables share keys, as an archive may
		err = s.follow(ctx, script.SeededSQL(), script.MakeMap(s.plan, false)...)
	}
	return err
}

// catchUp gives the rows that came between the seeding and the triggers their place in time. A row
// that it missed would still get an ID from the backfill. It brings their spelling up to date too.
func (s *session) catchUp(ctx context.Context) error {
	for _, sql := range script.UpdateMap(s.plan, s.seededUpTo, true) {
		if err := s.yielding(ctx, func() error { return s.exec(ctx, s.briefTimeout(), sql) }); err != nil {
			return err
		}
	}
	return nil
}

// outlastSnapshots waits for the transactions that began before now. One at REPEATABLE READ could
// not see the map's rows, and its next write would fail once the triggers are on.
func (s *session) outlastSnapshots(ctx context.Context) error {
	var now string
	if err := s.conn.QueryRow(ctx, "SELECT pg_current_xact_id()::xid::text").Scan(&now); err != nil {
		return err
	}
	// A long write elsewhere holds every snapshot's xmin back, so the transactions are pinned down first.
	var older []string
	err := s.conn.QueryRow(ctx, `SELECT ARRAY(SELECT virtualxid FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE locktype = 'virtualxid' AND granted AND datname = current_database() AND usesysid IS NOT NULL
		AND pid <> pg_backend_pid() AND age(backend_xmin) >= age($1::text::xid))`, now).Scan(&older)
	for began, polls := time.Now(), 0; err == nil; polls++ {
		var seen LockError
		err = s.conn.QueryRow(ctx, "SELECT pid, "+describeBackend+` FROM pg_locks JOIN pg_stat_activity USING (pid)
			WHERE locktype = 'virtualxid' AND granted AND virtualxid = ANY ($1) AND backend_xmin IS NOT NULL LIMIT 1`, older).Scan(&seen.PID, &seen.Blocker)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		if err != nil {
			break
		}
		if seen.Waited = time.Since(began); seen.Waited > s.opts.LockWait {
			return &seen
		}
		if polls%200 == 20 {
			s.reportWaiting(seen.Blocker)
		}
		err = sleep(ctx, 50*time.Millisecond)
	}
	return err
}
