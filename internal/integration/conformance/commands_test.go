package conformance_test

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestSecondCommandIsBusy(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		db := newDatabase(t, open, setup{schema: staff(), rows: 3})
		var second error
		var during *migrate.Status
		db.doWith(alsoReport(db.options, func(p migrate.Progress) {
			if p.Title == "verify" && during == nil {
				second, during = rollback(db.migrator(db.options), t.Context()), db.status()
			}
		}), start)
		if !errors.Is(second, migrate.ErrBusy) {
			t.Fatalf("the second command gave %v", second)
		}
		if during.RunningPID == 0 || during.Phase != migrate.Starting || during.Step != "verify" {
			t.Errorf("the status during start: %+v", during)
		}
		if phase := db.status().Phase; phase != migrate.Started {
			t.Errorf("the phase afterwards is %s", phase)
		}
	})
}

func TestCommandsInEachPhase(t *testing.T) {
	commands := map[string]command{
		"prepare": prepare, "start": start, "verify": verify, "cutover": cutover, "finalize": finalize,
		"rollback": rollback, "purge": purge,
	}
	phases := []struct {
		after           string
		phase           migrate.Phase
		wrong, needless string
	}{
		{"", migrate.NotStarted, "verify cutover finalize", "rollback purge"},
		{"prepare", migrate.Prepared, "verify cutover finalize", "prepare"},
		{"rollback", migrate.RolledBack, "verify cutover finalize", "rollback"},
		{"start", migrate.Started, "finalize", "start verify"},
		{"cutover", migrate.CutOver, "", "start cutover verify"},
		{"finalize", migrate.Finalized, "verify rollback purge", "prepare start cutover finalize"},
	}
	onEachBackend(t, func(t *testing.T, open opener) {
		db := newDatabase(t, open, setup{schema: staff(), rows: 3})
		for _, p := range phases {
			if p.after != "" {
				db.do(commands[p.after])
			}
			before := db.describe()
			for name := range strings.FieldsSeq(p.wrong) {
				if err := commands[name](db.migrator(db.options), t.Context()); !errors.Is(err, migrate.ErrWrongPhase) {
					t.Errorf("%s in the phase %s gave %v", name, p.phase, err)
				}
			}
			for name := range strings.FieldsSeq(p.needless) {
				db.do(commands[name])
			}
			sameLines(t, "the schema in the phase "+string(p.phase), db.describe(), before)
			if status := db.status(); status.Phase != p.phase || status.Next == "" {
				t.Fatalf("the status in the phase %s: %+v", p.phase, status)
			}
		}
	})
}

func TestReportsAgreeAndIDsFollowCreation(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		db := newDatabase(t, open, setup{schema: shop(), seed: 3, rows: 30})
		db.do(start)
		db.learn()
		db.checkRows(newShape)

		var tables []string
		var rows, keyed []row
		for _, table := range db.schema.tables[1:] {
			tables, rows = append(tables, table.name), append(rows, db.idle.record[table]...)
			if table.hasID(migrating) {
				keyed = append(keyed, db.idle.record[table]...)
			}
		}
		bare := func(name string) string { return strings.TrimPrefix(name, "public.") }
		sameLines(t, "the status's list of tables", each(db.status().Tables, bare), tables)
		result, err := db.migrator(db.options).Verify(t.Context())
		check(t, err)
		if result.Tables != len(tables) || result.Rows != int64(len(rows)) || len(result.Faults) > 0 {
			t.Errorf("verify gave %+v, want %d tables and %d rows", result, len(tables), len(rows))
		}
		if pairs := len(db.pairs().ids); pairs != len(keyed) {
			t.Errorf("the map has %d pairs, want %d", pairs, len(keyed))
		}

		slices.SortFunc(keyed, func(a, b row) int {
			return cmp.Or(a["created_at"].(time.Time).Compare(b["created_at"].(time.Time)),
				strings.Compare(a["id"].(*key).uuid.String(), b["id"].(*key).uuid.String()))
		})
		if ids := each(keyed, func(r row) int64 { return r["id"].(*key).id }); !slices.IsSorted(ids) {
			t.Errorf("in the order of creation, and then of UUID, the IDs are %v", ids)
		}
	})
}
