package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// familyRounds bounds how often work on a family begins again because the family has changed.
const familyRounds = 10

var errFamilyChanged = errors.New("partitions keep coming and going: run the command again")

// hasVanished reports whether an error may only mean that a member of a family was dropped meanwhile.
func hasVanished(err error) bool {
	return conn.HasCode(err, pgerrcode.UndefinedTable, pgerrcode.UndefinedObject, pgerrcode.InternalError)
}

// unlessGone returns the error of work on a member of a family, or nil if that member has been dropped.
func (s *session) unlessGone(ctx context.Context, member model.Name, err error) error {
	if err == nil {
		return nil
	}
	var gone bool
	if s.conn.QueryRow(ctx, "SELECT to_regclass($1) IS NULL", member.SQL()).Scan(&gone) == nil && gone {
		return nil
	}
	// An interrupt keeps the question from being asked, so err may not be the cause.
	return cmp.Or(ctx.Err(), err)
}

// giveWay runs long work, which may have to begin again if the plan has partitioned tables.
func (s *session) giveWay(ctx context.Context, work func() error) error {
	if len(s.Plan.PartitionedTables()) == 0 {
		return work()
	}
	return s.conn.GiveWay(ctx, work)
}

// familiesWithTwins returns the partitioned tables that have their twins now.
func (s *session) familiesWithTwins() []*model.Table {
	return model.Filter(s.Plan.PartitionedTables(), s.hasTwins)
}

// readFamiliesIn reads the families of some partitioned tables into the plan.
func (s *session) readFamiliesIn(ctx context.Context, tx pgx.Tx, tables []*model.Table) (err error) {
	for _, t := range tables {
		if t.Family, err = catalog.ReadFamily(ctx, tx, s.Plan, t, s.shapeOfTable(t), s.hasTwins(t)); err != nil {
			return err
		}
	}
	return nil
}

// readFamilies is readFamiliesIn with no lock held, so that a member may be dropped as it reads.
func (s *session) readFamilies(ctx context.Context, tables []*model.Table) error {
	if len(tables) == 0 {
		return nil
	}
	return s.inspect(ctx, func(tx pgx.Tx) error { return s.readFamiliesIn(ctx, tx, tables) })
}

// inspect reads the database in a transaction that is rolled back. If the database has partitions,
// it gives way to the code that changes them, and begins again if one vanishes under it.
func (s *session) inspect(ctx context.Context, work func(pgx.Tx) error) error {
	var hasPartitions bool
	err := s.conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_partitioned_table)").Scan(&hasPartitions)
	if err != nil {
		return err
	}
	if !hasPartitions {
		return s.conn.Inspect(ctx, work)
	}
	for round := 1; ; round++ {
		err := s.conn.GiveWay(ctx, func() error { return s.conn.Inspect(ctx, work) })
		if !hasVanished(err) || round == familyRounds {
			return err
		}
	}
}

// readSettledFamilies waits for any DETACH CONCURRENTLY. Until that ends, its partition is neither reached
// by a statement on the partitioned table nor open to one of its own.
func (s *session) readSettledFamilies(ctx context.Context, tables []*model.Table) error {
	for began := time.Now(); ; {
		if err := s.readFamilies(ctx, tables); err != nil {
			return err
		}
		m := detaching(tables)
		if m == nil {
			return nil
		}
		if time.Since(began) > s.conn.LockWait {
			return fmt.Errorf("%s is half detached: run ALTER TABLE %s DETACH PARTITION %[1]s FINALIZE, "+
				"and then this command again", m.Name, m.Parent.Name)
		}
		if err := run.Sleep(ctx, s.conn.LockTimeout); err != nil {
			return err
		}
	}
}

func detaching(tables []*model.Table) *model.Member {
	for _, t := range tables {
		if i := slices.IndexFunc(t.Family, func(m *model.Member) bool { return m.Detaching }); i >= 0 {
			return t.Family[i]
		}
	}
	return nil
}

// runLocked runs a Brief or a Swap step, whose SQL is followed by the bookkeeping.
func (s *session) runLocked(ctx context.Context, step script.Step, work conn.Locked, bookkeeping ...string) error {
	work.Views, work.Tables, work.SQL = step.Views, step.Tables, slices.Concat(step.SQL, bookkeeping)
	if len(step.Tables) == 0 || len(s.Plan.PartitionedTables()) == 0 {
		return s.conn.RunLocked(ctx, work)
	}
	atStake := s.familiesAtStake(step)
	work.Check = s.withLateLeavesChecked(ctx, atStake, work.Check)
	// A new partition needs a lock on the tables at the other end of its foreign keys too.
	for round := 1; ; round++ {
		if err := s.admitLateLeaves(ctx, atStake); err != nil {
			return err
		}
		if _, err := s.runChoresOf(ctx, step); err != nil {
			return err
		}
		err := s.conn.RunOnPartitions(ctx, work, func(tx pgx.Tx) ([]string, []model.Name, error) {
			sql, members, err := s.fitForLocks(ctx, tx, step)
			return append(sql, bookkeeping...), members, err
		})
		if round == familyRounds || !errors.Is(err, errFamilyChanged) && !hasVanished(err) {
			return err
		}
	}
}

// runSlow runs a Slow step, and then the bookkeeping.
func (s *session) runSlow(ctx context.Context, step script.Step, bookkeeping string) error {
	for round := 1; ; round++ {
		fitted, err := s.runChoresOf(ctx, step)
		if err != nil {
			return err
		}
		err = s.giveWay(ctx, func() error { return s.conn.RunWaiting(ctx, append(fitted.SQL, bookkeeping)...) })
		if len(step.Families) == 0 || !hasVanished(err) || round == familyRounds {
			return err
		}
	}
}

// runChoresOf fits a step to its families as they are now, runs its chores, and returns it.
func (s *session) runChoresOf(ctx context.Context, step script.Step) (script.Step, error) {
	if err := s.readSettledFamilies(ctx, step.Families); err != nil {
		return step, err
	}
	step, err := step.Fit()
	if err != nil {
		return step, err
	}
	return step, s.runChores(ctx, step.Chores)
}

// fitForLocks returns a step's statements, and its families' members. A partition that has come since
// the chores has its own done under the locks, if it is small.
func (s *session) fitForLocks(
	ctx context.Context, tx pgx.Tx, step script.Step,
) (sql []string, members []model.Name, err error) {
	if err := s.readFamiliesIn(ctx, tx, step.Families); err != nil {
		return nil, nil, err
	}
	if step, err = step.Fit(); err != nil {
		return nil, nil, err
	}
	isLong := func(chore script.Chore) bool { return chore.UnderLock == nil }
	if detaching(step.Families) != nil || slices.ContainsFunc(step.Chores, isLong) {
		return nil, nil, errFamilyChanged
	}
	for _, chore := range step.Chores {
		sql = append(sql, chore.UnderLock...)
	}
	for _, t := range step.Families {
		for _, m := range t.Family {
			members = append(members, m.Name)
		}
	}
	return append(sql, step.SQL...), members, nil
}

// runChores passes over a member that has been dropped. Its step finds out if anything is left to do.
func (s *session) runChores(ctx context.Context, chores []script.Chore) error {
	for i, chore := range chores {
		err := s.runChore(ctx, chore)
		if err := s.unlessGone(ctx, chore.On, err); err != nil {
			return fmt.Errorf("%s: %w", chore.On, err)
		}
		s.reportFraction(float64(i+1) / float64(len(chores)))
	}
	return nil
}

func (s *session) runChore(ctx context.Context, chore script.Chore) error {
	switch chore.Kind {
	case script.Build:
		return s.buildIndex(ctx, chore.Step, func(float64) {})
	case script.Slow:
		return s.giveWay(ctx, func() error { return s.conn.RunWaiting(ctx, chore.SQL...) })
	default:
		asItIs := func(pgx.Tx) ([]string, []model.Name, error) { return chore.SQL, nil, nil }
		return s.conn.RunOnPartitions(ctx, conn.Locked{Tables: chore.Tables}, asItIs)
	}
}

// dropEarlyKeys drops the foreign keys that a swap which gave up has left on the way to the other shape.
func (s *session) dropEarlyKeys(ctx context.Context, to model.Shape) error {
	if err := s.readFamilies(ctx, s.familiesWithTwins()); err != nil {
		return err
	}
	return s.runChores(ctx, script.DropEarlyKeys(s.Plan, to))
}
