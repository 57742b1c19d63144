package migrate_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/migrate"
)

// decoys shadows, with objects that raise, the operators and types that a key can meet and every
// function that the triggers name.
const decoys = `CREATE SCHEMA decoy; GRANT USAGE ON SCHEMA decoy TO PUBLIC;
DO $do$ DECLARE r record; BEGIN
	FOR r IN SELECT oprname::text, 'op' || oid AS name, oprleft::regtype || ', ' || oprright::regtype AS args,
		oprresult::regtype AS result, oprleft::regtype, oprright::regtype
		FROM pg_operator
		WHERE ARRAY[oprleft, oprright]::regtype[] <@ '{int4,int8,float8,uuid,text,bpchar,timestamptz,interval}'
		UNION ALL SELECT NULL, proname, oidvectortypes(proargtypes), prorettype, NULL, NULL FROM pg_proc p
		WHERE pronamespace = 'pg_catalog'::regnamespace AND NOT EXISTS (SELECT FROM pg_type
			WHERE oid = ANY (proargtypes || prorettype) AND typtype = 'p')
		AND EXISTS (SELECT FROM pg_proc WHERE pronamespace = 'snowkey'::regnamespace AND strpos(prosrc, p.proname || '(') > 0)
	LOOP
		EXECUTE format('CREATE FUNCTION decoy.%I(%s) RETURNS %s LANGUAGE plpgsql AS %L', r.name, r.args, r.result,
			format('BEGIN RAISE USING MESSAGE = %L; END', 'decoy ' || coalesce(r.oprname, r.name)));
		IF r.oprname IS NOT NULL THEN
			EXECUTE format('CREATE OPERATOR decoy.%s (FUNCTION = decoy.%I, LEFTARG = %s, RIGHTARG = %s)', r.oprname, r.name,
				r.oprleft, r.oprright);
		END IF;
	END LOOP;
END $do$;
CREATE DOMAIN decoy.uuid AS point; CREATE DOMAIN decoy.text AS point CHECK (false)`

// The triggers and next_id have the owner's rights, so the writer's search path must not reach them.
func TestTriggersIgnoreTheWritersSearchPath(t *testing.T) {
	const setup = `CREATE TABLE tags (id varchar(36) PRIMARY KEY, parent text REFERENCES tags, about uuid, name text);
		INSERT INTO tags VALUES (md5('t')::uuid, NULL, md5('u1')::uuid, 'root'),
			(md5('b')::uuid, NULL, '` + zeroUUID + `', 'blank')`
	inBothShapes(t, setup, none, func(db *database, app, other shape) {
		db.exec(decoys)
		user, root := "'"+app.text(idOf("u1"))+"'", "'"+app.text("SELECT id FROM tags WHERE name = 'root'")+"'"
		var keys []string
		for n := range 4 {
			keys = append(keys, "'"+app.text("SELECT "+app.key(n))+"'")
		}
		path := "decoy, " + strings.ReplaceAll(app.path, ",", ", ") + ", pg_catalog"
		app.exec("SET search_path = " + path)
		app.refuses("SELECT 1::bigint = 1", "P0001")
		app.refuses("SELECT clock_timestamp()", "P0001")

		app.exec("BEGIN; SET LOCAL jit = on")
		app.exec("INSERT INTO orders (id, user_id, name) VALUES (" + keys[0] + ", " + user + ", 'keyed')")
		app.exec("INSERT INTO orders (user_id, name) VALUES (" + user + ", 'default')")
		app.exec("INSERT INTO tags (id, parent, about, name) VALUES (" + keys[1] + ", " + root + ", " + user + ", 'short')")
		app.exec("INSERT INTO tags (id, parent, about, name) VALUES (" + keys[2] + ", " + keys[2] + ", " +
			keys[3] + ", 'long')")
		app.exec("INSERT INTO tags (id) VALUES (" + root + ") ON CONFLICT DO NOTHING")
		app.exec("INSERT INTO notes (subject) VALUES (" + user + ")")
		app.exec("UPDATE notes SET subject = " + keys[3])
		// This sends next_id down the whole of its slow path.
		db.exec("SELECT setval('snowkey.slots', 1), setval('snowkey.slots_version', 1000001)")
		app.exec("SELECT snowkey.next_id(), snowkey.next_id()")
		// The triggers change these for a moment.
		app.want("SHOW search_path", path)
		app.want("SHOW enable_seqscan", "on")
		app.want("SHOW jit", "on")
		app.exec("COMMIT")

		other.want(ownerOf("keyed"), "u1")
		other.want(ownerOf("default"), "u1")
		other.want("SELECT t.name || ' ' || p.name FROM tags t JOIN tags p ON p.id = t.parent ORDER BY 1",
			"long long,short root")
	})
}

// The triggers name the map's columns and the table's in one statement.
func TestReferencesNamedLikeTheMapsColumns(t *testing.T) {
	const setup = `CREATE TABLE by_uuid (key uuid PRIMARY KEY, uuid uuid REFERENCES users);
		CREATE TABLE by_id (key uuid PRIMARY KEY, id uuid REFERENCES users);
		CREATE TABLE by_spelling (key uuid PRIMARY KEY, spelling uuid REFERENCES users)`
	inBothShapes(t, setup, none, func(_ *database, app, other shape) {
		for i, column := range []string{"uuid", "id", "spelling"} {
			app.exec(fmt.Sprintf("INSERT INTO by_%[1]s (key, %[1]s) VALUES (%s, %s)", column, app.key(i), idOf("u3")))
			other.want(fmt.Sprintf("SELECT u.name FROM by_%[1]s t JOIN users u ON u.id = t.%[1]s", column), "u3")
		}
	})
}

// A plan that scanned the map would make a bulk insert quadratic.
func TestTriggersNeverScanTheMap(t *testing.T) {
	t.Parallel()
	for _, rows := range []int{1, 25000} {
		db := newDatabase(t, fmt.Sprintf(`CREATE TABLE nodes (id uuid PRIMARY KEY, parent uuid REFERENCES nodes);
			INSERT INTO nodes SELECT md5(n::text)::uuid FROM generate_series(1, %d) n`, rows))
		db.do(start)
		db.want("SELECT proconfig IS NULL FROM pg_proc WHERE oid = 'snowkey.sync_1'::regproc", fmt.Sprint(rows > 1)[:1])
		const scans = "; SELECT seq_scan FROM pg_stat_xact_all_tables WHERE relid = 'snowkey.map'::regclass"
		db.app(oldPath).want("BEGIN; INSERT INTO nodes SELECT gen_random_uuid(), md5('1')::uuid "+
			"FROM generate_series(1, 20)"+scans, "0")
		db.app(newPath).want("BEGIN; INSERT INTO nodes (id, parent) SELECT n, (SELECT min(id) FROM nodes) "+
			"FROM generate_series(1, 20) n"+scans, "0")
	}
}

// The map cannot catch a repeat between an ID that a trigger draws and one that an application does.
func TestInsertsAndNextIDShareNoID(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"default", "sonyflake", "epoch=2020-06-01,tick=20ms,time=41,node=10,seq=11"} {
		layout := parseLayout(t, text)
		db := newDatabase(t, "CREATE TABLE things (id uuid PRIMARY KEY, writer int, n int)")
		db.doWith(migrate.Options{Layout: layout}, start)
		db.exec("CREATE TABLE drawn (id bigint)")
		var running sync.WaitGroup
		for i := range 4 {
			for _, sql := range []string{
				"INSERT INTO drawn SELECT snowkey.next_id() FROM generate_series(1, 3000)",
				fmt.Sprintf("INSERT INTO things SELECT gen_random_uuid(), %d, n FROM generate_series(1, 1500) n", i),
			} {
				app := db.app(oldPath)
				running.Go(func() {
					if _, err := app.conn.Exec(t.Context(), sql); err != nil {
						t.Error(err)
					}
				})
			}
		}
		running.Wait()
		db.want("SELECT count(DISTINCT id) FROM (SELECT id FROM public_bigint.things UNION ALL TABLE drawn) t", "18000")
		db.want(`SELECT DISTINCT array_agg(n ORDER BY id) = array_agg(n ORDER BY n) FROM public_bigint.things
			GROUP BY writer`, "t")

		// A slot is not kept if it is behind the clock, which the burst may have overtaken.
		time.Sleep(max(0, time.Until(db.decode(layout, "SELECT snowkey.next_id()").Time)) + 200*time.Millisecond)
		began := time.Now().Add(-50 * time.Millisecond)
		db.exec("INSERT INTO things SELECT gen_random_uuid(), 9, n FROM generate_series(1, 50) n")
		for _, which := range []string{"min", "max"} {
			got := db.decode(layout, "SELECT "+which+"(id) FROM public_bigint.things WHERE writer = 9")
			if got.Time.Before(began) || got.Time.After(time.Now()) || got.Node != layout.MaxNode()-1 {
				t.Errorf("%s: %+v, want the present and node %d", text, got, layout.MaxNode()-1)
			}
		}
		// Nor is it kept while the sequence may be about to move. Taking the slow path ends that state.
		db.exec(`SELECT setval('snowkey.slots', nextval('snowkey.slots') + 100000000),
			setval('snowkey.slots_version', 1000001)`)
		db.exec("INSERT INTO things VALUES (gen_random_uuid())")
		db.want("SELECT last_value FROM snowkey.slots_version", "1000002")
	}
}

// A role that may execute a trigger function can attach it to a table of its own, and so write to the map.
func TestDefaultPrivilegesOpenNoFunction(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"), "CREATE TABLE tags (id text PRIMARY KEY)",
		"INSERT INTO tags VALUES (md5('t')::uuid)")
	role, dsn := db.newRole()
	db.exec("ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO " + role + " WITH GRANT OPTION")
	db.exec("GRANT ALL ON users, tags TO " + role)
	const functions = `SELECT DISTINCT rtrim(proname, '_0123456789') FROM pg_proc
		WHERE pronamespace = 'snowkey'::regnamespace`
	app := connect(t, dsn)
	for _, s := range []step{start, cutover} {
		db.do(s)
		app.want(functions+" ORDER BY 1", "claim,next_id,pair,resync,sync,sync_spelling")
		app.want(functions+" AND has_function_privilege(oid, 'EXECUTE')", "next_id")
		app.exec("INSERT INTO users (name) VALUES (gen_random_uuid())")
	}
}
