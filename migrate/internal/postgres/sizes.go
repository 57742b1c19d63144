package postgres

import (
	"context"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/size"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/state"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/storage"
)

// MeasuredSize is what the plan's tables and the map take now. Package migrate describes the fields.
type MeasuredSize struct {
	size.Size
	Reclaimable int64
	Approximate bool
	Missing     []string
}

// readStorage reads each of the plan's tables, in their order, and the map.
func readStorage(
	ctx context.Context, tx pgx.Tx, plan *model.Plan, opts storage.Options,
) (tables []storage.Table, theMap storage.Table, err error) {
	names := []model.Name{{Schema: "snowkey", Rel: "map"}}
	for _, t := range plan.Tables {
		names = append(names, t.Name)
	}
	found, err := storage.Read(ctx, tx, names, opts)
	if err != nil {
		return nil, storage.Table{}, err
	}
	return found[1:], found[0], nil
}

// estimateSizes works out the size in each state, for a plan that a survey has just made.
func (s *session) estimateSizes(ctx context.Context, plan *model.Plan) (*size.Estimate, error) {
	var tables []storage.Table
	var theMap storage.Table
	err := s.inspect(ctx, func(tx pgx.Tx) (err error) {
		tables, theMap, err = readStorage(ctx, tx, plan, storage.Options{Rows: true})
		return err
	})
	if err != nil {
		return nil, err
	}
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
	today := theMap.Now().Total()
	if s.EverFinalized {
		estimate.SetMap(today, today+size.MapBytes(pairs))
	} else {
		// A map that a rollback left has these tables' pairs already.
		estimate.SetMap(today, max(today, size.MapBytes(pairs)))
	}
	return estimate, nil
}

// measureSize reads the real sizes. It waits for a lock no longer than LockTimeout, and only once.
func (s *session) measureSize(ctx context.Context) (*MeasuredSize, error) {
	opts := storage.Options{Rows: s.Phase == state.Finalized}
	measured, err := s.measureSizeWith(ctx, opts)
	// A table was locked or changed just after the look at the catalogs.
	if hasVanished(err) || conn.HasCode(err, pgerrcode.LockNotAvailable, pgerrcode.UndefinedColumn) {
		opts.NoLocks = true
		return s.measureSizeWith(ctx, opts)
	}
	return measured, err
}

func (s *session) measureSizeWith(ctx context.Context, opts storage.Options) (*MeasuredSize, error) {
	var tables []storage.Table
	var theMap storage.Table
	err := s.conn.Inspect(ctx, func(tx pgx.Tx) (err error) {
		if !opts.NoLocks {
			if _, err := tx.Exec(ctx, s.conn.ShortTimeoutSQL()); err != nil {
				return err
			}
		}
		tables, theMap, err = readStorage(ctx, tx, s.Plan, opts)
		return err
	})
	if err != nil {
		return nil, err
	}
	measured := &MeasuredSize{Size: size.Size{Map: theMap.Now().Total()}}
	for i, t := range tables {
		measured.Rows += t.Now().Rows
		measured.Indexes += t.Now().Indexes
		if !t.Exists {
			measured.Missing = append(measured.Missing, s.Plan.Tables[i].String())
		}
	}
	for _, t := range append(tables, theMap) {
		measured.Approximate = measured.Approximate || t.Busy
		if opts.Rows {
			measured.Reclaimable += t.Reclaimable()
		}
	}
	return measured, nil
}
