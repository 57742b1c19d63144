package migrate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestAnIndexBuildSaysHowFarItIsAndWhomItWaitsFor(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE a (id uuid PRIMARY KEY); INSERT INTO a VALUES (gen_random_uuid())")
	reader, reading := connect(t, db.dsn), false
	pid := reader.text("SELECT pg_backend_pid()")
	var fraction float64
	var waiting string
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
		switch {
		case !strings.HasPrefix(p.Title, "index") || fraction == 1 && waiting != "":
		case !reading: // an old snapshot holds a build up at its very end
			reading = true
			reader.exec("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
		default:
			if fraction, waiting = p.Fraction, waiting+p.Waiting; fraction == 1 && waiting != "" {
				reader.exec("COMMIT")
			}
		}
	}}, start)
	contains(t, waiting, "backend "+pid)
}

func TestSeedingSaysHowFarItIs(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE a (id uuid PRIMARY KEY);
		INSERT INTO a SELECT gen_random_uuid() FROM generate_series(1, 1000);
		CREATE FUNCTION pause() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(7);
		END $$`)
	var last migrate.Progress
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
		if p.Title != "give the old rows IDs" || p.Waiting != "" {
			return
		}
		switch last = p; p.Fraction {
		case 0: // holds the step once the map has its rows, and before it has indexes
			db.admin.exec(`SELECT pg_advisory_lock(7);
				CREATE EVENT TRIGGER pause ON ddl_command_start WHEN TAG IN ('ALTER TABLE') EXECUTE FUNCTION pause()`)
		case 0.7:
			db.admin.exec("SELECT pg_advisory_unlock(7)")
		}
	}}, start)
	if last.Fraction != 0.7 {
		t.Errorf("the last report was %+v, want a fraction of 0.7", last)
	}
}

func TestVerifySaysHowFarItIs(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE a (id uuid PRIMARY KEY); CREATE TABLE b (id uuid PRIMARY KEY, a uuid REFERENCES a);
		INSERT INTO a VALUES (gen_random_uuid()); INSERT INTO b SELECT gen_random_uuid(), id FROM a`)
	for _, command := range []step{start, verify, cutover, finalize} {
		var got []string
		db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
			if p.Title == "verify" {
				got = append(got, fmt.Sprintf("%.2f", p.Fraction))
			}
		}}, command)
		if want := []string{"0.00", "0.33", "1.00"}; !slices.Equal(got, want) {
			t.Errorf("fractions are %v, want %v", got, want)
		}
	}
}
