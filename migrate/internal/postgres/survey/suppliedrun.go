package survey

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/lex"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/supplied"
)

// This file runs one statement of the supplied SQL on a stage. A statement that could lock or change
// anything but a clone is only parsed.

// run returns PostgreSQL's objection to a statement, if any, and reports whether it could be rehearsed.
func (st *suppliedStage) run(ctx context.Context, s *supplied.Statement) (objection string, ran bool, err error) {
	sql, aimed, err := st.aim(ctx, s)
	if err != nil {
		return "", false, err
	}
	// CREATE VIEW only reads the relations that it names.
	if aimed && s.Kind == supplied.OnRelation && (len(s.Targets) == 0 || s.Tokens.Has("table")) {
		if aimed, err = st.namesOnlyClones(ctx, sql); err != nil {
			return "", false, err
		}
	}
	switch {
	case !aimed || s.Kind == supplied.Other:
		objection, err = st.parse(ctx, sql)
		return objection, false, err
	case s.Kind == supplied.Block:
		compile := "CREATE OR REPLACE FUNCTION " + st.scratchSchema(0) + ".block() RETURNS void LANGUAGE plpgsql AS "
		objection, err = st.execute(ctx, compile+sqltext.Dollar(st.onStage(s.Body())))
		return objection, false, err
	case s.Kind == supplied.Query:
		objection, err = st.execute(ctx, script.Execute("EXPLAIN "+sql))
		// A SELECT is there for what it calls.
		return objection, !s.Tokens[0].Is("select"), err
	default:
		objection, err = st.execute(ctx, script.Execute(sql))
		return objection, true, err
	}
}

// parse returns PostgreSQL's objection to a statement's syntax. It parses all before it runs the first.
func (st *suppliedStage) parse(ctx context.Context, sql string) (string, error) {
	const stop = "snowkey_parsed"
	objection, err := st.execute(ctx, script.Execute("SELECT "+stop+"; "+sql))
	if strings.Contains(objection, stop) {
		return "", err
	}
	return objection, err
}

// onStage turns the user's SQL into SQL on the clones.
func (st *suppliedStage) onStage(sql string) string {
	return supplied.Move(supplied.AddSuffix(sql, droppedSuffix, st.droppedViews), st.places)
}

// aim returns a statement with its targets, and any search path that it sets, in scratch schemas. It
// reports false if a target has none.
func (st *suppliedStage) aim(ctx context.Context, s *supplied.Statement) (sql string, aimed bool, err error) {
	before := map[int]string{}
	for _, listed := range s.SearchPaths() {
		var schemas []string
		for _, t := range listed {
			schemas = append(schemas, cmp.Or(t.Last(), t.Text))
		}
		path, err := st.scratchPath(ctx, schemas)
		if err != nil {
			return "", false, err
		}
		if len(path) > 0 {
			before[listed[0].Start] = " " + strings.Join(path, ", ") + ", "
		}
	}
	aimed = true
	for _, target := range s.Targets {
		schema, err := st.schemaOf(ctx, s, target)
		if _, exists := st.Plan.SchemaUsers[schema]; err != nil || !exists {
			return s.SQL(nil), false, err
		}
		place, err := st.place(ctx, model.Name{Schema: schema, Rel: target.Last()})
		if err != nil {
			return "", false, err
		}
		if target.Qualifier() == "" {
			before[target.Start] = " " + place.Schema + "."
		}
		aimed = aimed && len(target.Parts) <= 2
	}
	return st.onStage(s.SQL(before)), aimed, nil
}

// schemaOf returns the real schema of a statement's target, or the empty string if it has none on the stage.
func (st *suppliedStage) schemaOf(ctx context.Context, s *supplied.Statement, target lex.Token) (string, error) {
	if target.Qualifier() != "" {
		return target.Qualifier(), nil
	}
	var path, schemas []string
	if err := st.tx.QueryRow(ctx, "SELECT pg_catalog.current_schemas(false)").Scan(&path); err != nil {
		return "", err
	}
	for _, scratch := range path {
		for i, schema := range st.schemas {
			if scratch == st.scratchSchema(i) {
				schemas = append(schemas, schema)
			}
		}
	}
	holdsIt := func(schema string) bool { return st.places[model.Name{Schema: schema, Rel: target.Last()}].Rel != "" }
	if !s.Tokens[0].Is("create") && slices.ContainsFunc(schemas, holdsIt) {
		schemas = model.Filter(schemas, holdsIt)
	}
	return cmp.Or(schemas...), nil
}

// namesRealSQL asks whether one of the bare names $1, or of the full names $2, is that of a relation, a
// constraint or a policy outside the scratch schemas.
const namesRealSQL = `WITH real AS (
		SELECT c.oid, nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE NOT starts_with(nspname, 'snowkey_rehearsal_')
	)
	SELECT EXISTS (SELECT FROM real
			WHERE relname = ANY ($1::name[]) AND pg_table_is_visible(oid) OR nspname || '.' || relname = ANY ($2::text[]))
		OR EXISTS (SELECT FROM pg_constraint JOIN real ON real.oid = conrelid WHERE conname = ANY ($1::name[]))
		OR EXISTS (SELECT FROM pg_policy JOIN real ON real.oid = polrelid WHERE polname = ANY ($1::name[]))`

func (st *suppliedStage) namesOnlyClones(ctx context.Context, sql string) (bool, error) {
	var bare, full []string
	for _, t := range lex.Scan(sql).Flat() {
		if t.Kind == lex.Name {
			bare = append(bare, t.Parts[0])
		}
		for i := 1; i < len(t.Parts); i++ {
			full = append(full, t.Parts[i-1]+"."+t.Parts[i])
		}
	}
	var namesReal bool
	err := st.tx.QueryRow(ctx, namesRealSQL, bare, full).Scan(&namesReal)
	return !namesReal, err
}
