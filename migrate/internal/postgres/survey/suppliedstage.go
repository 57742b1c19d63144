package survey

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/supplied"
)

// suppliedStage has clones of the tables and functions that the supplied SQL names, as a swap leaves them.
type suppliedStage struct {
	*stage
	clonedTables    []*table
	clonedFunctions []*function
	// droppedViews holds the names of the views that are gone while the supplied SQL runs.
	droppedViews map[string]bool
	// incomplete is set once the stage may lack something that the database would have.
	incomplete bool
}

// droppedSuffix turns the name of a dropped view into one that nothing has.
const droppedSuffix = "_snowkey_dropped"

// standInsSQL makes what start makes, and the supplied SQL may use.
const standInsSQL = `CREATE TABLE snowkey.map (uuid uuid PRIMARY KEY, id bigint UNIQUE, spelling text);
	CREATE FUNCTION snowkey.next_id() RETURNS bigint LANGUAGE sql AS 'SELECT 0::bigint'`

// build clones what has one of the words for its name. It returns PostgreSQL's objection, if any.
func (st *suppliedStage) build(ctx context.Context, words []string, functions []*function) (string, error) {
	isNamed := func(name string) bool { return slices.Contains(words, name) }
	st.clonedTables = model.Filter(st.tables, func(t *table) bool { return t.Readable && isNamed(t.Rel) })
	st.clonedFunctions = model.Filter(functions, func(f *function) bool { return isNamed(f.Rel) })
	st.findDroppedViews(isNamed)
	for schema := range script.ViewSchemas(st.Plan) {
		st.incomplete = st.incomplete || isNamed(schema)
	}

	names := []model.Name{{Schema: "snowkey", Rel: "map"}, {Schema: "snowkey", Rel: "next_id"}}
	tables := []string{"SET LOCAL check_function_bodies = off", standInsSQL}
	var routines, triggers []string
	for _, f := range st.clonedFunctions {
		names = append(names, f.Name)
		sql, err := catalog.DefineFunction(ctx, st.tx, f.OID)
		if err != nil {
			return "", err
		}
		routines = append(routines, sql...)
	}
	for _, t := range st.clonedTables {
		names = append(names, t.Name)
		sql, err := catalog.DefineTriggers(ctx, st.tx, t.OID, droppedTriggers(t))
		if err != nil {
			return "", err
		}
		triggers = append(triggers, sql...)
	}
	for _, name := range names {
		if _, err := st.place(ctx, name); err != nil {
			return "", err
		}
	}
	sql := st.moved(tables...)
	for _, t := range st.clonedTables {
		sql = append(sql, st.cloneWithTwins(t)...)
	}
	return st.execute(ctx, slices.Concat(sql, st.moved(routines...), st.moved(triggers...))...)
}

// findDroppedViews passes over a view that shares its name, since the other's would change with it.
func (st *suppliedStage) findDroppedViews(isNamed func(string) bool) {
	st.droppedViews = map[string]bool{}
	for _, v := range st.Plan.Views {
		st.droppedViews[v.On.Rel] = isNamed(v.On.Rel)
	}
	for _, f := range st.clonedFunctions {
		delete(st.droppedViews, f.Rel)
	}
	for _, t := range st.clonedTables {
		delete(st.droppedViews, t.Rel)
		for _, c := range t.columns {
			delete(st.droppedViews, c.Name)
		}
	}
}

// droppedTriggers names the triggers that are gone while the supplied SQL runs.
func droppedTriggers(t *table) []string {
	var names []string
	if t.planned != nil {
		for _, g := range t.planned.Triggers {
			names = append(names, g.Name)
		}
	}
	return names
}

// cloneWithTwins returns the statements that clone a table as it is before the cutover.
func (st *suppliedStage) cloneWithTwins(t *table) []string {
	clone := st.places[t.Name].SQL()
	if t.planned == nil {
		return []string{fmt.Sprintf("CREATE TABLE %s (LIKE %s INCLUDING INDEXES)", clone, t.SQL())}
	}
	sql := []string{fmt.Sprintf("CREATE TABLE %s (LIKE %s)", clone, t.SQL())}
	for _, c := range t.planned.Columns {
		twin := sqltext.Ident(c.BigintTwin())
		sql = append(sql, fmt.Sprintf("ALTER TABLE %s ADD IF NOT EXISTS %s %s", clone, twin, c.BigintType()))
	}
	for _, x := range slices.Concat(t.planned.Indexes, t.planned.OtherUniques) {
		if x.Unique {
			sql = append(sql, "CREATE UNIQUE INDEX ON "+clone+" USING"+x.Def)
		}
	}
	return sql
}

// swapClones returns the statements that take the clones, and the session, to where the supplied SQL runs.
func (st *suppliedStage) swapClones(ctx context.Context, to model.Shape) ([]string, error) {
	path, err := st.scratchPath(ctx, st.usualPath)
	sql := []string{setPath(slices.Concat(path, st.usualPath)), "SET LOCAL check_function_bodies = on"}
	// A role that is given a function must be able to create in its schema.
	for i := range st.schemas {
		sql = append(sql, "GRANT ALL ON SCHEMA "+st.scratchSchema(i)+" TO PUBLIC")
	}
	for _, t := range st.clonedTables {
		if t.planned == nil {
			continue
		}
		clone := st.places[t.Name]
		for _, g := range t.planned.Triggers {
			sql = append(sql, "DROP TRIGGER IF EXISTS "+sqltext.Ident(g.Name)+" ON "+clone.SQL())
		}
		for _, c := range t.planned.Columns {
			sql = append(sql, script.RenameColumn(clone, c.Name, c.Twin(to)))
			sql = append(sql, script.RenameColumn(clone, c.Twin(to.Other()), c.Name))
		}
		for _, x := range t.planned.Indexes {
			if x.Unique && to == model.Bigint {
				sql = append(sql, "CREATE UNIQUE INDEX ON "+clone.SQL()+" USING"+x.NewDef)
			}
		}
		if len(t.PrimaryKey) > 0 {
			sql = append(sql, fmt.Sprintf("ALTER TABLE %s DROP CONSTRAINT IF EXISTS %s, ADD CONSTRAINT %[2]s PRIMARY KEY (%s)",
				clone.SQL(), sqltext.Ident(model.Interim(t.Rel, "spare", t.planned.Serial)), sqltext.Idents(t.PrimaryKey)))
		}
	}
	return sql, err
}

// remakeTriggers returns the statements that follow the supplied SQL in a swap.
func (st *suppliedStage) remakeTriggers(to model.Shape) []string {
	var sql []string
	for _, t := range st.clonedTables {
		if t.planned != nil {
			for _, g := range t.planned.Triggers {
				sql = append(sql, g.DefFor(to))
			}
		}
	}
	return st.moved(sql...)
}

// scratchPath returns the scratch schemas of those on a search path that exist.
func (st *suppliedStage) scratchPath(ctx context.Context, schemas []string) ([]string, error) {
	var path []string
	for _, schema := range schemas {
		if _, exists := st.Plan.SchemaUsers[schema]; !exists {
			continue
		}
		scratch, err := st.scratch(ctx, schema)
		if err != nil {
			return nil, err
		}
		path = append(path, scratch)
	}
	return path, nil
}

func (st *suppliedStage) moved(sql ...string) []string {
	var moved []string
	for _, statement := range sql {
		moved = append(moved, supplied.Move(statement, st.places))
	}
	return moved
}

// execute is try for the user's SQL, against which PostgreSQL can have objections of many more kinds.
func (st *suppliedStage) execute(ctx context.Context, sql ...string) (objection string, err error) {
	objection, err = st.try(ctx, append(sql, "SELECT")...)
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if refused && refusal.Severity == "ERROR" && !speaksOfServer(refusal.Code) {
		objection = refusal.Message
		_, err = st.tx.Exec(ctx, "ROLLBACK TO try; RELEASE try")
	}
	objection = st.withRealNames(objection)
	if strings.Contains(objection, droppedSuffix) {
		objection = strings.ReplaceAll(objection, droppedSuffix, "") + ", for views that follow the keys are dropped " +
			"while it runs; to create a function that uses one, begin the file with SET LOCAL check_function_bodies = off"
	}
	return objection, err
}

func speaksOfServer(code string) bool {
	return code == pgerrcode.LockNotAvailable || pgerrcode.IsTransactionRollback(code) ||
		pgerrcode.IsInsufficientResources(code) || pgerrcode.IsOperatorIntervention(code) || pgerrcode.IsSystemError(code)
}
