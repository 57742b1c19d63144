package postgres

import (
	"context"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/size"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/storage"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// estimateSizes works out the size in each state, for a plan that a survey has just made.
func (s *session) estimateSizes(ctx context.Context, plan *model.Plan) (*size.Estimate, error) {
	names := []model.Name{theMap}
	for _, t := range plan.Tables {
		names = append(names, t.Name)
	}
	var found []storage.Table
	err := s.inspect(ctx, func(tx pgx.Tx) (err error) {
		found, err = storage.Read(ctx, tx, names, storage.Options{Rows: true})
		return err
	})
	if err != nil {
		return nil, err
	}
	mapBytes, tables := found[0].Now().Total(), found[1:]
	estimate := &size.Estimate{}
	var pairs int64
	for i, planned := range plan.Tables {
		if key := planned.Key(); key != nil && key.Owns {
			// The survey has counted these rows.
			tables[i].SetRows(planned.Rows)
			pairs += planned.Rows
		}
		for _, leaf := range tables[i].Leaves {
			estimate.Add(leaf, planned)
		}
	}
	if s.EverFinalized {
		estimate.SetMap(mapBytes, mapBytes+size.MapBytes(pairs))
	} else {
		// A map that a rollback left has these tables' pairs already.
		estimate.SetMap(mapBytes, max(mapBytes, size.MapBytes(pairs)))
	}
	return estimate, nil
}

// measureSize reads the real sizes, of earlier migrations' tables too.
func (s *session) measureSize(ctx context.Context) (*run.MeasuredSize, error) {
	names, migrated := []model.Name{theMap}, s.Plan.WithEarlier()
	for _, t := range migrated {
		names = append(names, t.Name)
	}
	opts := storage.Options{Rows: s.Phase == run.Finalized}
	found, err := s.glanceAtStorage(ctx, names, opts)
	if err != nil {
		return nil, err
	}
	ofMap, tables := found[0], found[1:]
	measured := &run.MeasuredSize{Size: run.Size{Map: ofMap.Now().Total()}, Approximate: ofMap.Busy}
	// A retire rewrites the map only once some pairs have been deleted.
	if s.Done(stepMapHasGaps) {
		measured.Reclaimable = ofMap.Reclaimable
	}
	for i, t := range tables {
		measured.Rows += t.Now().Rows
		measured.Indexes += t.Now().Indexes
		measured.Reclaimable += t.Reclaimable
		measured.Approximate = measured.Approximate || t.Busy
		if !t.Exists {
			measured.Missing = append(measured.Missing, migrated[i].String())
		}
	}
	return measured, nil
}

// glanceAtStorage is storage.Read for a command that must not hang. If it meets a lock that it did not
// foresee, it waits no longer than LockTimeout, and then makes do with the catalogs.
func (s *session) glanceAtStorage(
	ctx context.Context, names []model.Name, opts storage.Options,
) (found []storage.Table, err error) {
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) (err error) {
		if _, err := tx.Exec(ctx, s.conn.ShortTimeoutSQL()); err != nil {
			return err
		}
		found, err = storage.Read(ctx, tx, names, opts)
		return err
	})
	hasChanged := hasVanished(err) || conn.HasCode(err, pgerrcode.UndefinedColumn)
	if !hasChanged && !conn.HasCode(err, pgerrcode.LockNotAvailable) {
		return found, err
	}
	opts.NoLocks = true
	err = s.conn.Inspect(ctx, func(tx pgx.Tx) (err error) {
		found, err = storage.Read(ctx, tx, names, opts)
		return err
	})
	return found, err
}
