package migrate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/script"
	"github.com/snowkey-go/snowkey/migrate/internal/sqltext"
)

// lockSQL takes exclusive locks in order, all within one timeout, and names the relation that it
// could not get. LOCK on a view would reach the tables beneath; a change of owner that changes
// nothing locks the view alone.
const lockSQL = `
DECLARE
    deadline timestamptz := clock_timestamp() + interval '%s ms';
    r record;
BEGIN
    FOR r IN SELECT name, relkind, relowner::regrole AS owner FROM unnest(ARRAY[%s]::text[]) WITH ORDINALITY wanted (name, n)
        JOIN pg_class ON oid = to_regclass(name) ORDER BY n
    LOOP
        PERFORM set_config('lock_timeout', greatest(1, date_part('epoch', deadline - clock_timestamp()) * 1000)::int::text, true);
        EXECUTE CASE WHEN r.relkind IN ('r', 'p') THEN 'LOCK TABLE ONLY ' || r.name ELSE format('ALTER TABLE %%s OWNER TO %%s', r.name, r.owner) END;
    END LOOP;
EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
    RAISE lock_not_available USING DETAIL = r.name;
END`

func (s *session) briefTimeout() string {
	return "SET LOCAL lock_timeout = " + millis(s.opts.LockTimeout)
}

// underLocks runs a step and then bookkeeping as one transaction. Check, if set, runs once no other
// session can alter the tables, but while they can still be read and written; it may replace the step's SQL.
func (s *session) underLocks(ctx context.Context, step script.Step, check func(pgx.Tx) ([]string, error), bookkeeping ...string) error {
	return s.inCatalog(ctx, true, func(tx pgx.Tx) error {
		// This lock stops no writer, so it can wait long enough for PostgreSQL to cancel an autovacuum.
		if len(step.Tables) > 0 {
			if err := s.patiently(ctx, "LOCK TABLE ONLY "+joinNames(step.Tables, ", ONLY ", model.Name.SQL)+" IN SHARE UPDATE EXCLUSIVE MODE"); err != nil {
				return err
			}
		}
		if check != nil {
			var err error
			if step.SQL, err = check(tx); err != nil {
				return err
			}
		}
		if err := s.exec(ctx, "SET LOCAL check_function_bodies = off; SAVEPOINT attempt"); err != nil {
			return err
		}
		// Views come first. Holding them stops new work at the door, while work under way can still
		// reach the tables that its foreign keys need, and finish.
		views, tables := slices.Clone(step.Views), slices.Clone(step.Tables)
		return s.yielding(ctx, func() error {
			names := joinNames(slices.Concat(views, tables), ", ", func(n model.Name) string { return sqltext.Literal(n.SQL()) })
			lock := "DO " + sqltext.Dollar(fmt.Sprintf(lockSQL, millis(s.opts.LockTimeout), names))
			// The commit goes in the same message, so that the locks never wait for this process.
			err := s.exec(ctx, slices.Concat([]string{lock, s.briefTimeout()}, step.SQL, bookkeeping, []string{"COMMIT; BEGIN"})...)
			if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok && isLockFailure(err) {
				promote(views, pgErr.Detail)
				promote(tables, pgErr.Detail)
				if err := s.exec(ctx, "ROLLBACK TO attempt"); err != nil {
					return err
				}
			}
			return err
		})
	})
}

// promote moves the relation that could not be locked to the front. Its holder was probably waiting
// for one that was already taken, so this learns the order in which the application takes them.
func promote(names []model.Name, quoted string) {
	if i := slices.IndexFunc(names, func(n model.Name) bool { return n.SQL() == quoted }); i > 0 {
		name := names[i]
		copy(names[1:], names[:i])
		names[0] = name
	}
}

func joinNames(names []model.Name, separator string, format func(model.Name) string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = format(name)
	}
	return strings.Join(texts, separator)
}

func isLockFailure(err error) bool { return hasCode(err, "55P03", "40P01") }

// yielding repeats an attempt that gives up quickly on locks, with pauses in which the application
// catches up, until LockWait has passed.
func (s *session) yielding(ctx context.Context, attempt func() error) error {
	began := time.Now()
	err := attempt()
	if !isLockFailure(err) {
		return err
	}
	w := s.watch(ctx, min(s.opts.LockTimeout/4, 100*time.Millisecond))
	defer w.stop()
	for tries := 1; ; tries++ {
		pause := min(s.opts.LockTimeout*time.Duration(min(tries, 4)), 2*time.Second)
		if err := sleep(ctx, pause/2+rand.N(pause)); err != nil {
			return err
		}
		if err := attempt(); !isLockFailure(err) {
			return err
		}
		seen := w.last()
		if seen.Waited = time.Since(began); seen.Waited > s.opts.LockWait {
			return &seen
		}
		if tries%10 == 3 && seen.PID != 0 {
			s.reportWaiting(seen.Blocker)
		}
	}
}

// patiently runs statements whose waits hold nobody up, so that each may last for LockWait.
func (s *session) patiently(ctx context.Context, sql ...string) error {
	w := s.watch(ctx, s.patientInterval())
	defer w.stop()
	return s.watched(ctx, w, sql...)
}

func (s *session) patientInterval() time.Duration {
	return min(s.opts.LockWait/4, 500*time.Millisecond)
}

// watched runs statements, and names the blocker if they time out on a lock.
func (s *session) watched(ctx context.Context, w *watcher, sql ...string) error {
	began := time.Now()
	err := s.exec(ctx, sql...)
	if isLockFailure(err) {
		seen := w.last()
		seen.Waited = time.Since(began)
		return &seen
	}
	return err
}
