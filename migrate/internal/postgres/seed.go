package postgres

import (
	"context"

	"github.com/jackc/pgerrcode"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
)

// seed gives the old rows their IDs. No trigger uses the map yet, so no writer waits for it.
func (s *session) seed(ctx context.Context, step script.Step) error {
	err := s.conn.QueryRow(ctx, "SELECT pg_snapshot_xmin(pg_current_snapshot())::xid::text").Scan(&s.seededUpTo)
	if err != nil {
		return err
	}
	if err := s.fillMap(ctx, step); err != nil {
		return err
	}
	s.HasMap = true
	// A transaction at REPEATABLE READ that cannot see the map's rows would fail once the triggers are on.
	if err := s.conn.WaitForOlderSnapshots(ctx); err != nil {
		return err
	}
	// This lets lookups be answered from the index alone. In parallel it would need much shared memory.
	return s.conn.RunWaiting(ctx, "VACUUM (ANALYZE, TRUNCATE false, PARALLEL 0) snowkey.map")
}

func (s *session) fillMap(ctx context.Context, step script.Step) error {
	if s.HasMap {
		transactions, err := script.UpdateMap(s.Plan, "", false)
		if err != nil {
			return err
		}
		return s.runSeeding(ctx, transactions)
	}
	err := s.runSeeding(ctx, step.SQL)
	if !conn.HasCode(err, pgerrcode.UniqueViolation) {
		return err
	}
	// Tables share keys, as an archive may.
	transactions, err := script.MakeMap(s.Plan, false)
	if err != nil {
		return err
	}
	return s.runSeeding(ctx, transactions)
}

func (s *session) runSeeding(ctx context.Context, transactions []string) error {
	gauge := conn.Gauge{SQL: script.SeededSQL(), Report: s.reportFraction}
	for _, sql := range transactions {
		if err := s.giveWay(ctx, func() error { return s.conn.RunGauged(ctx, gauge, sql) }); err != nil {
			return err
		}
	}
	return nil
}

// catchUp gives the rows that came between the seeding and the triggers their place in time. A row
// that it missed would still get an ID from the backfill. It brings their spelling up to date too.
func (s *session) catchUp(ctx context.Context) error {
	transactions, err := script.UpdateMap(s.Plan, s.seededUpTo, true)
	if err != nil {
		return err
	}
	for _, sql := range transactions {
		attempt := func() error { return s.conn.Run(ctx, s.conn.ShortTimeoutSQL(), sql) }
		if err := s.giveWay(ctx, func() error { return s.conn.RetryOnLockTimeout(ctx, attempt) }); err != nil {
			return err
		}
	}
	return nil
}
