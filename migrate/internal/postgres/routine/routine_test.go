package routine

import (
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

func public(name string) model.Name { return model.Name{Schema: "public", Rel: name} }

// testSchema has the tables below, in which a star marks a key, and a few functions.
func testSchema() *Schema {
	s := &Schema{Relations: map[string][]*Relation{}, Functions: map[string][]*Function{}, Path: []string{"public"}}
	for name, columns := range map[string]string{
		"boards":  "*id:uuid *team_id:uuid title:text cards:integer",
		"cards":   "*id:uuid *board_id:uuid *team_id:uuid *parent_id:uuid title:text token:uuid",
		"tags":    "*code:text label:text",
		"cards_0": "*id:uuid *board_id:uuid",
		"Lane":    "*id:uuid",
		"open":    "*id:uuid title:text",
		"audit":   "id:integer row_id:uuid note:text payload:jsonb",
		"trips":   "id:integer lane:text",
	} {
		r := &Relation{Name: public(name), Changes: strings.Contains(columns, "*")}
		for i, column := range strings.Fields(columns) {
			column, isKey := strings.CutPrefix(column, "*")
			column, typeName, _ := strings.Cut(column, ":")
			r.Columns = append(r.Columns, Column{Name: column, Type: typeName, Key: isKey, Primary: isKey && i == 0})
		}
		s.Relations[name] = []*Relation{r}
	}
	s.Relations["cards_0"][0].Root = &s.Relations["cards"][0].Name
	s.Relations["open"][0].IsView = true
	s.Domains = map[string]string{"board_key": "uuid"}
	for _, f := range []struct {
		name, argument, result, body string
		replaced                     bool
	}{
		{name: "recount", argument: "uuid", result: "void"},
		{name: "run", argument: "text", result: "void", body: "BEGIN EXECUTE a; END"},
		{name: "first_board", argument: "text", result: "uuid", replaced: true},
		{name: "rename", argument: "uuid", result: "void", replaced: true},
	} {
		function := &Function{Function: withArgument(f.name, f.argument, f.result, f.body), Replaced: f.replaced}
		s.Functions[f.name] = []*Function{function}
	}
	return s
}

// withArgument returns a function in SQL whose one argument is named a.
func withArgument(name, argument, result, body string) *catalog.Function {
	return &catalog.Function{
		Name: public(name), Language: "sql", Result: result, Body: body,
		ArgumentNames: []string{"a"}, ArgumentTypes: []string{argument}, ArgumentModes: []string{"i"},
	}
}

// readTrigger reads a trigger on cards. What is before a bar is declared.
func readTrigger(code string) *Report {
	declared, statements, found := strings.Cut(code, " | ")
	if !found {
		declared, statements = "", code
	}
	return testSchema().Read(&Function{Function: &catalog.Function{
		Name: public("f"), Language: "plpgsql", Result: "trigger",
		Body:     "DECLARE " + declared + " BEGIN " + statements + "; RETURN NEW; END",
		Triggers: []*catalog.Caller{{Name: public("cards"), Transitions: []string{"added"}, Arguments: "board_id"}},
	}})
}

var triggers = map[Verdict][]string{
	Safe: {
		"NEW.title := lower(NEW.title)",
		"IF NEW.team_id IS NULL THEN SELECT team_id INTO NEW.team_id FROM boards WHERE id = NEW.board_id; END IF",
		"NEW.team_id = (SELECT b.team_id FROM public.boards AS b WHERE b.id = NEW.board_id LIMIT 1)",
		"NEW.team_id := team_id FROM boards WHERE id = NEW.board_id",
		"UPDATE boards SET cards = cards + 1 WHERE id IN (NEW.board_id, OLD.board_id)",
		"UPDATE boards b SET (team_id, title) = (c.team_id, 'x') FROM cards c WHERE c.board_id = b.id",
		"UPDATE boards SET cards = (SELECT count(*) FROM cards WHERE board_id = boards.id) " +
			"WHERE id = coalesce(NEW.board_id, OLD.board_id)",
		"DELETE FROM cards c USING boards b WHERE b.id = c.board_id AND c.id <> NEW.id",
		"INSERT INTO boards (id, team_id, title) VALUES (NEW.board_id, NULL, 'a'), (DEFAULT, NEW.team_id, 'b') " +
			"ON CONFLICT (id) DO UPDATE SET team_id = excluded.team_id RETURNING id INTO NEW.board_id",
		"IF NOT EXISTS (SELECT * FROM boards JOIN cards USING (team_id) LEFT JOIN trips t ON t.id = 1) THEN NULL; END IF",
		"IF NEW IS DISTINCT FROM OLD OR ROW(NEW.*) <> ROW(OLD.*) OR (NEW.id, 1) = (OLD.id, 2) THEN RETURN OLD; END IF",
		"RETURN CASE WHEN TG_OP = 'DELETE' THEN OLD ELSE NEW END",
		"CASE TG_OP WHEN 'INSERT' THEN NEW.team_id := NULL; ELSE NEW.team_id := OLD.team_id; END CASE",
		"b boards.id%TYPE := NEW.board_id; | PERFORM 1 FROM boards WHERE id = b FOR UPDATE OF boards",
		"b boards%ROWTYPE; | SELECT * INTO STRICT b FROM boards WHERE id = NEW.board_id; NEW.team_id := b.team_id",
		"r record; | r := coalesce(NEW, OLD); UPDATE boards SET cards = 0 WHERE id = r.board_id",
		"r record; | FOR r IN SELECT board_id AS b FROM added LOOP DELETE FROM boards WHERE id = r.b; END LOOP",
		"IF EXISTS (WITH RECURSIVE up (n) AS (SELECT NEW.parent_id UNION SELECT parent_id FROM cards, up WHERE id = n) " +
			"SELECT FROM up WHERE n = NEW.id) THEN RAISE 'card % is in a loop', NEW.id USING DETAIL = 'a ' || NEW.id; END IF",
		"EXECUTE 'UPDATE boards SET cards = 0 WHERE id = $1' USING NEW.board_id",
		"NEW.token := gen_random_uuid(); INSERT INTO audit (row_id) VALUES (NEW.token)",
		"/* to_jsonb(NEW) /* NEW.id::uuid */ */ -- it's NEW.*\n INSERT INTO audit (note) VALUES ('select id from cards')",
		"q text := 'DELETE FROM trips WHERE id = ' || 1; | EXECUTE q; RAISE NOTICE 'select id from boards'; " +
			"INSERT INTO audit (note) VALUES (E'it\\'s gone from boards')",
		"PERFORM t.* FROM trips t WHERE t.lane = $x$ Lane $x$ ORDER BY id",
		"PERFORM 1 FROM some_view WHERE id = 1",
		"LOCK TABLE boards; TRUNCATE audit",
		"UPDATE boards SET cards = cards + d.n FROM (SELECT board_id b, count(*) n FROM added GROUP BY 1) d WHERE id = d.b",
		"RAISE EXCEPTION 'cannot take %', NEW",
		"PERFORM run('could not delete from boards')",
		"DELETE FROM boards WHERE id IN (SELECT n FROM unnest(ARRAY[NEW.id]) n) AND ARRAY[id] && ARRAY[OLD.id]",
	},
	Unclear: {
		"PERFORM pg_notify('cards', NEW.id::text)",
		"NEW.title := 'card/' || NEW.id",
		"NEW.title := NEW.id",
		"INSERT INTO audit (note) SELECT board_id FROM added",
		"INSERT INTO audit (payload) VALUES (jsonb_build_object('id', NEW.id))",
		"INSERT INTO audit (payload) SELECT to_jsonb(x) FROM (SELECT id AS n FROM boards) x",
		"INSERT INTO audit (note) SELECT x.n || '' FROM (SELECT id n FROM boards) x",
		"INSERT INTO elsewhere (id) VALUES (NEW.id)",
		"IF NEW.id < NEW.parent_id THEN NULL; END IF",
		"SELECT title INTO NEW.title FROM boards ORDER BY id DESC",
		"SELECT team_id INTO NEW.team_id FROM boards ORDER BY 1",
		"SELECT min(code) INTO NEW.title FROM tags",
		"PERFORM 1 FROM boards WHERE id IN (SELECT id FROM some_view)",
		"PERFORM 1 FROM boards NATURAL JOIN cards",
		"r record; | IF true THEN SELECT NEW.id AS n INTO r; ELSE SELECT 1 AS n INTO r; END IF; NEW.title := r.n",
		"r record; | LOOP NEW.title := r.team_id; SELECT team_id INTO r FROM boards; END LOOP",
		"c CURSOR FOR SELECT id FROM boards; | OPEN c; FETCH c INTO NEW.title",
		"q text; | q := 'DELETE FROM boards WHERE title = '''; q := q || NEW.title || ''''; EXECUTE q",
		"EXECUTE format('DELETE FROM %I', 'boards')",
		"EXECUTE format('DELETE FROM %I WHERE %I IS NULL', TG_TABLE_NAME, TG_ARGV[0])",
		"CREATE TEMP TABLE copied AS SELECT title FROM boards",
		"MERGE INTO audit USING trips ON true WHEN MATCHED THEN UPDATE SET note = NEW.id",
		"IF NEW IS NOT NULL THEN NULL; END IF",
		"PERFORM run('DELETE FROM boards')",
		"EXECUTE format('INSERT INTO %I SELECT to_jsonb(a) FROM added a', 'history')",
		"SELECT column1 INTO NEW.title FROM (VALUES (NEW.id)) v",
		"WITH RECURSIVE b AS (SELECT id FROM boards) CYCLE id SET c USING p SELECT p INTO NEW.title FROM b",
		"NEW.token := first_board()",
		"PERFORM rename(NEW.token)",
	},
	PassesRow: {
		"INSERT INTO audit (payload) VALUES (to_jsonb(NEW))",
		"INSERT INTO audit (payload) VALUES (to_jsonb(NEW.*) - 'title')",
		"INSERT INTO audit (payload) SELECT jsonb_agg(a) FROM added a",
		"INSERT INTO audit (payload) SELECT row_to_json(x) FROM (SELECT * FROM boards) x",
		"INSERT INTO audit (note) VALUES (OLD)",
		"INSERT INTO history SELECT (NEW).*",
		"INSERT INTO history VALUES (now(), NEW.*)",
		"INSERT INTO boards VALUES (NEW.board_id, NEW.team_id, 'a', 1)",
		"PERFORM pg_notify('cards', row_to_json(coalesce(NEW, OLD))::text)",
		"PERFORM pg_notify('cards', \"new\"::text)",
		"NEW.title := format('%s', OLD)",
		"NEW.title := NEW.to_jsonb",
		"r record; | IF true THEN r := OLD; ELSE r := NEW; END IF; PERFORM publish(hstore(r))",
		"n ALIAS FOR NEW; | PERFORM to_json(n)",
		"EXECUTE format('INSERT INTO %I SELECT $1.*', 'history') USING NEW",
		"RAISE LOG '%', row_to_json(NEW)",
	},
	Fails: {
		"b public.board_key := NEW.board_id; | NULL",
		"who uuid; | SELECT team_id INTO who FROM boards WHERE id = NEW.board_id",
		"who uuid := NEW.team_id; | NULL",
		"who uuid; | SELECT team_id INTO who FROM ((boards JOIN trips ON true))",
		"ids uuid[]; | SELECT array_agg(id) INTO ids FROM boards",
		"NEW.id := gen_random_uuid()",
		"NEW.id := coalesce(NEW.id, extensions.uuid_generate_v4())",
		"NEW.team_id := current_setting('app.team')::uuid",
		"IF NEW.team_id = '00000000-0000-0000-0000-000000000000' THEN NULL; END IF",
		"IF CAST(NEW.id AS uuid) IS NULL THEN NULL; END IF",
		"INSERT INTO audit (row_id) VALUES (NEW.id)",
		"PERFORM 1 FROM tags WHERE code = NEW.title",
		"PERFORM recount(NEW.board_id)",
		"EXECUTE 'DELETE FROM audit WHERE row_id = $1' USING OLD.id",
	},
}

func TestVerdictsOnTriggers(t *testing.T) {
	for want, list := range triggers {
		for _, code := range list {
			if got := readTrigger(code); got.Verdict != want {
				t.Errorf("%s\n got the verdict %d (%s), want %d", code, got.Verdict, got.Does, want)
			}
		}
	}
}

func TestOnlyABranchExcusesATriggerOfSeveralTables(t *testing.T) {
	const record = "INSERT INTO audit (note, row_id) VALUES (TG_TABLE_NAME, NEW.id);"
	for code, want := range map[string]Verdict{
		record: Fails,
		"IF TG_OP = 'INSERT' THEN " + record + " END IF;":                       Fails,
		"IF TG_TABLE_NAME = 'trips' THEN " + record + " END IF;":                Unclear,
		"t := TG_TABLE_NAME; CASE t WHEN 'trips' THEN " + record + " END CASE;": Unclear,
	} {
		got := testSchema().Read(&Function{Function: &catalog.Function{
			Name: public("f"), Language: "plpgsql", Result: "trigger", Body: "DECLARE t text; BEGIN " + code + " END",
			Triggers: []*catalog.Caller{{Name: public("cards")}, {Name: public("trips")}},
		}})
		if got.Verdict != want {
			t.Errorf("%s\n got the verdict %d (%s), want %d", code, got.Verdict, got.Does, want)
		}
	}
}

func TestATriggerThatLooksItsTableUpFollowsThePath(t *testing.T) {
	got := readTrigger("NEW.title := nextval(pg_get_serial_sequence(TG_TABLE_NAME, 'n'))")
	if got.Verdict != Safe || !got.FollowsPath {
		t.Errorf("got %+v", got)
	}
}

func TestFunctionsInSQL(t *testing.T) {
	for _, c := range []struct {
		argument, result, body string
		want                   Verdict
		needsTables            bool
	}{
		{"text", "bigint", "SELECT count(b.id) FROM cards JOIN boards b ON b.id = board_id AND b.title = $1", Safe, false},
		{"uuid", "text", "SELECT title FROM cards WHERE token = a", Safe, false},
		{"text", "public.trips", "SELECT t.* FROM trips t WHERE t.lane = a", Safe, false},
		{"text", "void", "DELETE FROM cards WHERE title = a RETURNING id", Safe, false},
		{"text", "void", "TRUNCATE audit, cards", Safe, true},
		{"text", "text", "SELECT title FROM boards GROUP BY id", Safe, true},
		{"text", "bigint", "SELECT count(*) FROM cards JOIN public.boards b ON b.id = board_id", Safe, true},
		{"text", "bigint", "SELECT count(*) FROM cards_0 JOIN boards b ON b.id = board_id", Safe, true},
		{"text", "void", "UPDATE boards SET cards = DEFAULT", Safe, true},
		{"text", "void", "UPDATE audit SET note = DEFAULT", Safe, false},
		{"text", "text", "SELECT title FROM open FOR UPDATE", Safe, true},
		{"text", "text", "SELECT title FROM boards FOR UPDATE", Safe, false},
		{"text", "bigint", "SELECT nextval(pg_get_serial_sequence('boards', 'cards'))", Safe, true},
		{"text", "void", "SELECT pg_advisory_xact_lock('boards'::regclass::int, 1)", Safe, true},
		{"text", "bigint", "SELECT pg_catalog.pg_table_size('public.boards')", Safe, false},
		{"text", "bigint", "INSERT INTO audit (note) VALUES (a); SELECT lastval()", Safe, false},
		{"text", "bigint", "INSERT INTO boards (title) VALUES (a); SELECT lastval()", Unclear, false},
		{"text", "bigint", "SELECT count(*) FROM information_schema.columns WHERE table_name = 'boards'", Unclear, true},
		{"text", "public.boards", "SELECT * FROM boards", Unclear, true},
		{"text", "json", "SELECT json_agg(b) FROM boards b", PassesRow, false},
		{"text", "uuid", "SELECT id FROM cards WHERE title = a", Fails, false},
		{"uuid", "text", "SELECT title FROM (SELECT id AS a, title FROM cards) c WHERE a = f.a", Fails, false},
		{"uuid", "text", "BEGIN ATOMIC SELECT title FROM cards WHERE id = $1; END", Fails, false},
	} {
		got := testSchema().Read(&Function{Function: withArgument("f", c.argument, c.result, c.body)})
		if got.Verdict != c.want || got.NeedsTables != c.needsTables {
			t.Errorf("%+v\n got the verdict %d (%s), and NeedsTables %t", c, got.Verdict, got.Does, got.NeedsTables)
		}
	}
}

func TestOtherLanguagesAreSearchedForQueries(t *testing.T) {
	for body, want := range map[string]Verdict{
		`plpy.notice("No boards with that id")`:         Safe,
		`plpy.execute("SELECT 1 FROM public.boards")`:   Unclear,
		`plpy.execute("DELETE FROM \"Lane\" WHERE id")`: Unclear,
	} {
		f := withArgument("f", "text", "void", body)
		f.Language = "plpython3u"
		if got := testSchema().Read(&Function{Function: f}); got.Verdict != want {
			t.Errorf("%s\n got the verdict %d, want %d", body, got.Verdict, want)
		}
	}
}

func TestAProblemNamesItsLine(t *testing.T) {
	got := readTrigger("NULL;\n-- A comment.\nINSERT INTO audit (note, row_id)\n\tVALUES ('a', NEW.id)").Problem
	want := Problem{
		Verdict: Fails,
		Does:    "puts NEW.id into public.audit.row_id, but public.audit.row_id stays of the type uuid",
		Line:    4,
		Code:    "VALUES ('a', NEW.id)",
		Staying: catalog.ColumnName{Table: public("audit"), Column: "row_id"},
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// PostgreSQL stores any text as a body if it is told not to check.
func FuzzAnyBodyIsRead(f *testing.F) {
	for _, list := range triggers {
		for _, code := range list {
			f.Add(code)
		}
	}
	f.Add(strings.Repeat("(SELECT ", 1000))
	f.Fuzz(func(t *testing.T, code string) {
		for _, end := range []int{len(code) / 3, len(code) / 2, len(code)} {
			if got := readTrigger(code[:end]); (got.Verdict == Safe) != (got.Does == "") {
				t.Errorf("the verdict %d came with the problem %q", got.Verdict, got.Does)
			}
		}
	})
}
