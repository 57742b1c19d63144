package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// stage is a few empty clones of tables, with bigint keys, that last for one savepoint. Each schema
// gets a scratch schema, since the one temporary schema could not hold equal names from several.
type stage struct {
	*survey
	schemas []string
	// places maps the name of an object to that of its clone.
	places map[model.Name]model.Name
	// retyped lists the staying columns that have been made bigints here, to see whether that would help.
	retyped []*column
}

// onStage runs work on a new stage, and then undoes all that it did, which frees its locks.
func (s *survey) onStage(ctx context.Context, work func(*stage) error) error {
	return catalog.Undoing(ctx, s.tx, "", func() error {
		return work(&stage{survey: s, places: map[model.Name]model.Name{}})
	})
}

func (st *stage) scratchSchema(i int) string {
	return fmt.Sprintf("snowkey_rehearsal_%d_%d_", st.session.PID, i)
}

// scratch returns the scratch schema for a schema, which it makes if need be.
func (st *stage) scratch(ctx context.Context, schema string) (string, error) {
	if i := slices.Index(st.schemas, schema); i >= 0 {
		return st.scratchSchema(i), nil
	}
	scratch := st.scratchSchema(len(st.schemas))
	st.schemas = append(st.schemas, schema)
	_, err := st.tx.Exec(ctx, "CREATE SCHEMA "+sqltext.Ident(scratch))
	return scratch, err
}

// place returns the name for an object's clone. From then on, onClones puts that for the object's.
func (st *stage) place(ctx context.Context, name model.Name) (model.Name, error) {
	scratch, err := st.scratch(ctx, name.Schema)
	st.places[name] = model.Name{Schema: scratch, Rel: name.Rel}
	return st.places[name], err
}

// onClones turns statements on the real objects into statements on their clones.
func (st *stage) onClones(sql string) string {
	return sqltext.MoveRelations(sql, func(schema, rel string) string {
		return st.places[model.Name{Schema: schema, Rel: rel}].Schema
	})
}

// realName returns the name of the object that a clone stands for. Any other name stays as it is.
func (st *stage) realName(name model.Name) model.Name {
	for i, schema := range st.schemas {
		if name.Schema == st.scratchSchema(i) {
			name.Schema = schema
		}
	}
	return name
}

// withRealNames takes the scratch schemas out of text that PostgreSQL printed.
func (st *stage) withRealNames(text string) string {
	for i, schema := range st.schemas {
		text = strings.ReplaceAll(text, st.scratchSchema(i), sqltext.Display(schema))
	}
	return text
}

// attempt tries statements on the clones, and returns PostgreSQL's objection to them, if any.
func (st *stage) attempt(ctx context.Context, sql ...string) (objection string, err error) {
	objection, err = st.try(ctx, st.onClones(strings.Join(sql, "; ")))
	return st.withRealNames(objection), err
}

// cloneTable clones a table's columns as they will be after the cutover.
func (st *stage) cloneTable(ctx context.Context, t *table) error {
	clone, err := st.place(ctx, t.Name)
	if err != nil {
		return err
	}
	sql := fmt.Sprintf("CREATE TABLE %s (LIKE %s)", clone.SQL(), t.SQL())
	for _, c := range t.columns {
		if c.migrates() {
			sql += fmt.Sprintf("; ALTER TABLE %s DROP %[2]s, ADD %[2]s %s", clone.SQL(), c.ident(), c.planned.BigintType())
		}
	}
	_, err = st.tx.Exec(ctx, sql)
	return err
}

// cloneWithKey clones a table for a view or a policy, which may group by its primary key.
func (st *stage) cloneWithKey(ctx context.Context, t *table) error {
	if err := st.cloneTable(ctx, t); err != nil || len(t.PrimaryKey) == 0 {
		return err
	}
	_, err := st.attempt(ctx, "ALTER TABLE "+t.SQL()+" ADD PRIMARY KEY ("+sqltext.Idents(t.PrimaryKey)+")")
	return err
}

// cloneView clones a rehearsed view as a table, so that what it reads need not be cloned too.
func (st *stage) cloneView(ctx context.Context, v *model.View) error {
	clone, err := st.place(ctx, v.On)
	if err != nil {
		return err
	}
	var columns []string
	for _, c := range v.Columns {
		columns = append(columns, sqltext.Ident(c.Name)+" "+c.NewType)
	}
	_, err = st.try(ctx, "CREATE TABLE "+clone.SQL()+" ("+strings.Join(columns, ", ")+")")
	return err
}
