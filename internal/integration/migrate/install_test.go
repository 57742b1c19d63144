package migrate_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/core"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate"
)

const (
	notesWithIDs = "CREATE TABLE notes (id bigint PRIMARY KEY DEFAULT snowkey.next_id())"
	peopleByUUID = "CREATE TABLE people (id uuid PRIMARY KEY DEFAULT gen_random_uuid());" +
		"INSERT INTO people DEFAULT VALUES"
	addManyNotes   = "INSERT INTO notes SELECT FROM generate_series(1, 5000)"
	mixingIsUnsafe = "mixing two can repeat IDs"
)

func installSQL(t testing.TB, layout core.Layout) string {
	t.Helper()
	text, err := migrate.InstallSQL(layout)
	check(t, err)
	return text
}

func twitterLayout(t testing.TB) core.Layout {
	t.Helper()
	layout, err := core.ParseLayout("twitter")
	check(t, err)
	return layout
}

// refusesInstall expects an install to fail with an error that says all the given things, and to change nothing.
func (db *database) refusesInstall(layout core.Layout, says ...string) {
	db.t.Helper()
	const objects = `SELECT md5(prosrc) FROM pg_proc WHERE pronamespace = to_regnamespace('snowkey')
		UNION ALL SELECT relname FROM pg_class WHERE relnamespace = to_regnamespace('snowkey') ORDER BY 1`
	before := db.text(objects)
	_, err := db.conn.Exec(db.t.Context(), installSQL(db.t, layout))
	contains(db.t, fmt.Sprint(err), says...)
	db.want(objects, before)
}

func (db *database) openLease(opts ...lease.Option) (*core.Generator, error) {
	pool, err := sql.Open("pgx", db.dsn)
	if err != nil {
		return nil, err
	}
	db.t.Cleanup(func() { _ = pool.Close() })
	gen, err := lease.Open(db.t.Context(), pool, opts...)
	if err == nil {
		db.t.Cleanup(func() { _ = gen.Close(context.Background()) })
	}
	return gen, err
}

func TestInstallBesideLeasedGenerators(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	// One lease comes before the install, on the nearest node that can be leased, and one after it.
	early, err := db.openLease(lease.WithNamespace("early"), lease.WithNodeRange(1021, 1021))
	check(t, err)
	db.exec(installSQL(t, core.Layout{}))
	late, err := db.openLease(lease.WithNodeRange(0, 7))
	check(t, err)
	db.exec(notesWithIDs)

	var writers sync.WaitGroup
	failures := make([]error, 2)
	for i, gen := range []*core.Generator{early, late} {
		writer := db.app("public")
		writers.Go(func() { failures[i] = addNotesBothWays(writer, gen) })
	}
	writers.Wait()
	check(t, errors.Join(failures...))
	db.want("SELECT count(*) FROM notes GROUP BY id >> 12 & 1023 ORDER BY id >> 12 & 1023",
		"5000,5000,10000")
	db.want("SELECT snowkey.next_id() >> 12 & 1023", "1022")
}

// addNotesBothWays inserts 5,000 rows with IDs from gen, and as many with the default.
func addNotesBothWays(writer *client, gen *core.Generator) error {
	for range 50 {
		ids := make([]int64, 100)
		for i := range ids {
			id, err := gen.Next(writer.t.Context())
			if err != nil {
				return err
			}
			ids[i] = int64(id)
		}
		const insert = "INSERT INTO notes SELECT unnest(ARRAY[id, snowkey.next_id()]) FROM unnest($1::bigint[]) id"
		if _, err := writer.conn.Exec(writer.t.Context(), insert, ids); err != nil {
			return err
		}
	}
	return nil
}

func TestInstallHoldsItsLayout(t *testing.T) {
	t.Parallel()
	twitter := twitterLayout(t)
	db := newDatabase(t, installSQL(t, twitter), peopleByUUID)
	db.want("SELECT abs((snowkey.next_id() >> 22) + 1288834974657 - extract(epoch FROM now()) * 1000) < 60000", "t")

	db.refusesInstall(core.Layout{}, "installed with layout "+twitter.String(), mixingIsUnsafe)

	_, err := db.openLease()
	if !errors.Is(err, lease.ErrMismatch) {
		t.Fatalf("a lease in another layout got %v, want ErrMismatch", err)
	}
	contains(t, err.Error(), twitter.String(), mixingIsUnsafe)
	_, err = db.openLease(lease.WithLayout(twitter))
	check(t, err)

	db.exec("DELETE FROM snowkey.lease_namespaces")
	_ = db.fails(migrate.Options{}, start, "is not the one of snowkey install")
	flags := db.plan(migrate.Options{}).Blockers[0].Flags
	if !slices.Equal(flags, []string{"--layout " + twitter.String()}) {
		t.Errorf("the blocker's flags are %q", flags)
	}
	db.doWith(migrate.Options{Layout: twitter}, run)
}

func TestInstallRefusesAnotherLayoutThanTheDatabases(t *testing.T) {
	t.Parallel()
	twitter := twitterLayout(t)
	db := newDatabase(t, peopleByUUID)
	db.do(prepare)
	db.refusesInstall(twitter, "migration has layout epoch=2024-01-01", mixingIsUnsafe)

	db.do(run)
	db.exec("DROP TABLE snowkey.migration")
	db.refusesInstall(twitter, "snowkey.next_id() exists already")

	_, err := db.openLease(lease.WithNamespace("orders"))
	check(t, err)
	db.refusesInstall(twitter, `lease namespace "orders" has layout epoch=2024-01-01`)
	db.exec(installSQL(t, core.Layout{}))
}

func TestInstallOnTheSchemaOfAMigratedDatabase(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, peopleByUUID)
	db.do(run)
	db.exec("TRUNCATE people, snowkey.map, snowkey.migration, snowkey.migration_steps")
	db.refusesInstall(twitterLayout(t), "snowkey.next_id() exists already")
	db.exec(installSQL(t, core.Layout{}))
	db.want("SELECT snowkey.installed_layout() LIKE 'epoch=2024-01-01%'", "t")
}

func TestInstallOutlivesALaterMigration(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, installSQL(t, core.Layout{}), notesWithIDs, peopleByUUID)
	// With the sequence far ahead of the clock, a reset would show as a step back.
	db.exec("SELECT setval('snowkey.slots', (snowkey.next_id() >> 22) + 3600000 << 12)")
	for _, s := range []step{start, cutover, purge, start, cutover, finalize} {
		db.exec(addManyNotes)
		db.do(s)
		db.want("SELECT snowkey.next_id() > max(id) FROM notes", "t")
	}
	db.exec("INSERT INTO people DEFAULT VALUES")
	db.want("SELECT count(*) FROM people JOIN notes USING (id)", "0")
}

func TestInstallInEveryPhaseOfAMigration(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ before, after []step }{
		"prepared":    {[]step{prepare}, []step{run}},
		"started":     {[]step{start}, []step{purge}},
		"rolled back": {[]step{start, rollback}, []step{purge}},
		"finalized":   {[]step{run}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, peopleByUUID)
			db.do(c.before...)
			db.exec(installSQL(t, core.Layout{}))
			db.exec(notesWithIDs + ";" + addManyNotes)
			db.do(c.after...)
			db.want("SELECT snowkey.next_id() > max(id) FROM notes", "t")
		})
	}
}

func TestInstallWaitsForAnother(t *testing.T) {
	t.Parallel()
	leaseTables, err := lease.Schema("postgres")
	check(t, err)
	install := installSQL(t, core.Layout{})
	for name, c := range map[string]struct{ first, want string }{
		"install":        {install, "<nil>"},
		"another layout": {installSQL(t, twitterLayout(t)), "installed with layout"},
		"first lease":    {leaseTables, "<nil>"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t)
			second := db.app("public")
			pid := second.text("SELECT pg_backend_pid()")
			db.exec("BEGIN;" + c.first)
			db.want("SHOW lock_timeout", "0")
			ended := make(chan error, 1)
			go func() {
				_, err := second.conn.Exec(t.Context(), install)
				ended <- err
			}()
			for len(ended) == 0 && db.admin.text("SELECT pg_blocking_pids("+pid+")") == "{}" {
				time.Sleep(5 * time.Millisecond)
			}
			db.exec("COMMIT")
			contains(t, fmt.Sprint(<-ended), c.want)
			db.want("SELECT snowkey.next_id() > 0", "t")
		})
	}
}

func TestInstallGivesUpOnARunningCommand(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, peopleByUUID, "SET lock_timeout = 1")
	db.doWith(migrate.Options{Progress: func(migrate.Progress) {
		db.refusesInstall(core.Layout{}, "a migration command or another install is running")
	}}, prepare)
}

func TestInstallServesRolesWithFewRights(t *testing.T) {
	t.Parallel()
	db := newDatabase(t)
	writer, dsn := db.newRole()
	db.exec("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC")
	db.exec("ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO " + writer)
	db.exec(installSQL(t, core.Layout{}))
	db.exec(notesWithIDs + "; GRANT INSERT ON notes TO " + writer)

	app := connect(t, dsn)
	app.exec("INSERT INTO notes DEFAULT VALUES; INSERT INTO notes VALUES (snowkey.next_id())")
	app.exec(installSQL(t, core.Layout{}))
	app.refuses("SELECT setval('snowkey.slots', 1)", "42501")
	db.want("SELECT count(*) FROM notes", "2")
}

func TestInstallByAnotherRoleIsHandedOver(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, peopleByUUID)
	db.admin.exec(installSQL(t, core.Layout{}))
	_ = db.fails(migrate.Options{}, start, "was installed by the role")

	db.admin.exec(fmt.Sprintf(`GRANT USAGE, CREATE ON SCHEMA snowkey TO %[1]s;
		GRANT SELECT ON snowkey.lease_namespaces TO %[1]s;
		ALTER FUNCTION snowkey.next_id() OWNER TO %[1]s;
		ALTER SEQUENCE snowkey.slots OWNER TO %[1]s;
		ALTER SEQUENCE snowkey.slots_version OWNER TO %[1]s`, db.text("SELECT current_user")))
	db.do(run)
	db.exec("INSERT INTO people DEFAULT VALUES")
}
