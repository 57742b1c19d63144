package migrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// onceAt returns options that run SQL before the first step with the given words in its title.
func (db *database) onceAt(title, sql string) migrate.Options {
	done := false
	db.t.Cleanup(func() {
		if !done {
			db.t.Errorf("no step is called %q", title)
		}
	})
	return migrate.Options{Progress: func(p migrate.Progress) {
		if !done && strings.Contains(p.Title, title) {
			done = true
			db.exec(sql)
		}
	}}
}

const (
	loadLog   = "INSERT INTO log_1 (day, shop_id, shop) SELECT 1, id, name FROM shops;"
	attachLog = "ALTER TABLE log ATTACH PARTITION log_1 FOR VALUES IN (1);"
	likeLog   = "CREATE TABLE log_1 (LIKE log);"
	loadedLog = "SELECT shop FROM log_1 JOIN shops ON id = shop_id AND name = shop ORDER BY 1"
)

func TestAPartitionThatIsLoadedAfterVerificationKeepsItsReferences(t *testing.T) {
	t.Parallel()
	const detach = "ALTER TABLE log DETACH PARTITION log_1;"
	for name, c := range map[string]struct {
		before  []step
		setup   string
		command step
		at, sql string
	}{
		"in a run":       {nil, "", run, "publish the bigint", likeLog + loadLog + attachLog},
		"in a rollback":  {[]step{start, cutover}, "", rollback, "swap the columns", likeLog + loadLog + attachLog},
		"attached again": {[]step{start}, likeLog + attachLog, cutover, "swap the columns", detach + loadLog + attachLog},
		"not attached":   {[]step{start}, likeLog, cutover, "swap the columns", loadLog},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, shopLog)
			db.do(c.before...)
			db.exec(c.setup)
			db.doWith(db.onceAt(c.at, c.sql), c.command)
			db.want(loadedLog, "a,b")
		})
	}
}

func TestAPartitionThatComesDuringTheChoresIsFilledToo(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, shopLog)
	db.do(start)
	loaded := false
	db.doWith(migrate.Options{Progress: func(p migrate.Progress) {
		if !loaded && strings.Contains(p.Title, "swap the columns") && p.Fraction > 0 {
			loaded = true
			db.exec(likeLog + loadLog + attachLog)
		}
	}}, cutover)
	db.want(loadedLog, "a,b")
}

func TestAPartitionThatWasLoadedWithItsDefaults(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, visits, `ALTER TABLE visits ALTER shop_id DROP NOT NULL;
		ALTER TABLE visits ADD shop_ids uuid[] NOT NULL DEFAULT '{}';
		UPDATE visits SET shop_ids = ARRAY[shop_id]`)
	db.do(start, cutover)
	db.exec(`CREATE TABLE visits_1 (LIKE visits INCLUDING ALL);
		INSERT INTO visits_1 (day, shop_ids) SELECT 1, array_agg(id) FROM shops;
		ALTER TABLE visits ATTACH PARTITION visits_1 FOR VALUES IN (1)`)
	db.app(oldPath).refuses("UPDATE visits SET shop_ids = shop_ids || gen_random_uuid() WHERE day = 1", "55000")
	id := db.text("SELECT id FROM visits_1")
	db.do(rollback)
	db.want("SELECT name FROM visits_1 JOIN shops s ON s.id = ANY (shop_ids) ORDER BY 1", "a,b")
	db.want("SELECT m.id FROM visits_1 v JOIN snowkey.map m ON m.uuid = v.id", id)
}

func TestFillingAPartitionFiresNoTriggerOfItsOwn(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, shopLog,
		"CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.shop = NULL; RETURN NEW; END'")
	opts := db.onceAt("create the functions",
		"CREATE TRIGGER touch BEFORE UPDATE ON log_0 FOR EACH ROW EXECUTE FUNCTION touch()")
	contains(t, fmt.Sprint(start(db.migrator(opts), t.Context())), "trigger touch on", "log_0")
	db.exec("DROP TRIGGER touch ON log_0; CREATE RULE r AS ON UPDATE TO log_0 DO ALSO NOTIFY changed")
	_ = db.fails(none, start, "rule r on")
	db.exec("DROP RULE r ON log_0")
	db.do(start)
	db.want("SELECT shop FROM log ORDER BY 1", "a,b")
}

func TestALatePartitionsPrimaryKeyStopsFinalizeInTime(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, shopLog, "CREATE UNIQUE INDEX u ON log (shop_id, day)")
	db.do(start, cutover)
	uuids := db.text("SELECT attname FROM pg_attribute WHERE attrelid = 'log'::regclass AND attnum = 2")
	db.exec("CREATE TABLE log_1 (LIKE log, PRIMARY KEY (" + uuids + ", day));" + attachLog)
	_ = db.fails(none, finalize, "log_1_pkey", "is a primary key, but is attached to u")
	db.exec("ALTER TABLE log DETACH PARTITION log_1; ALTER TABLE log_1 DROP CONSTRAINT log_1_pkey;" + attachLog)
	db.do(finalize)
}

func TestCopiesOfAPartitionedTableAreSwappedBackAndBroughtHome(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, visits)
	db.do(start)
	db.exec("CREATE TABLE backup AS TABLE visits")
	db.exec("CREATE TABLE public_uuid.stray (LIKE visits)")
	db.do(cutover, rollback)
	db.want("SELECT schemaname FROM pg_tables WHERE tablename = 'stray'", "public")
	db.want("SELECT count(*) FROM (TABLE backup INTERSECT TABLE visits) same", "2")
}

func TestADetachedPartitionFollowsItsForeignKeyAndKeepsWhatIsItsOwn(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, strings.Replace(shopLog, "REFERENCES shops",
		"REFERENCES shops ON DELETE SET NULL ON UPDATE CASCADE", 1))
	db.do(start)
	db.exec(`ALTER TABLE log DETACH PARTITION log_0; ALTER TABLE log_0 ADD CONSTRAINT own CHECK (shop_id = shop_id);
		CREATE VIEW old_log AS SELECT shop_id FROM log_0`)
	db.app(oldPath).exec("DELETE FROM shops WHERE name = 'a'; UPDATE shops SET id = gen_random_uuid()")
	db.do(cutover)
	_ = db.fails(none, finalize, "view public.old_log", "constraint own on table public.log_0")
	db.exec("DROP VIEW old_log; ALTER TABLE log_0 DROP CONSTRAINT own")
	db.do(finalize)
	db.want("SELECT shop FROM log_0 JOIN shops ON id = shop_id", "b")
	db.want("SELECT shop FROM log_0 WHERE shop_id IS NULL", "a")
}
