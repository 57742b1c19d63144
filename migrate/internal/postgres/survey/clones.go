package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// scratch returns the name for a relation's clone, making its schema if need be.
func (r *rehearsal) scratch(ctx context.Context, name model.Name) (model.Name, error) {
	var err error
	known := slices.Contains(r.schemas, name.Schema)
	if !known {
		r.schemas = append(r.schemas, name.Schema)
	}
	clone := model.Name{Schema: fmt.Sprint(r.prefix, "_", slices.Index(r.schemas, name.Schema)), Rel: name.Rel}
	if !known {
		_, err = r.tx.Exec(ctx, "CREATE SCHEMA "+sqltext.Ident(clone.Schema))
	}
	r.clones[name] = clone
	return clone, err
}

func (r *rehearsal) onClones(sql string) string {
	return sqltext.MoveRelations(sql, func(schema, rel string) string { return r.clones[model.Name{Schema: schema, Rel: rel}].Schema })
}

func (r *rehearsal) cloneTables(ctx context.Context) error {
	for _, t := range r.Plan.Tables {
		clone, err := r.scratch(ctx, t.Name)
		if err != nil {
			return err
		}
		var changes []string
		for _, c := range t.Columns {
			changes = append(changes, fmt.Sprintf("DROP %[1]s, ADD %[1]s bigint", sqltext.Ident(c.Name)))
		}
		if _, err := r.tx.Exec(ctx, fmt.Sprintf("CREATE TABLE %[1]s (LIKE %[2]s); ALTER TABLE %[1]s %[3]s", clone.SQL(), t.SQL(), strings.Join(changes, ", "))); err != nil {
			return err
		}
	}
	return nil
}

// twins gives the clones' columns their interim names, and has PostgreSQL print the indexes and checks again.
func (r *rehearsal) twins(ctx context.Context) error {
	for _, t := range r.Plan.Tables {
		clone := r.clones[t.Name]
		for _, c := range t.Columns {
			if _, err := r.tx.Exec(ctx, script.RenameColumn(clone, c.Name, c.BigintTwin())); err != nil {
				return err
			}
		}
		var indexes, checks map[string]string
		err := r.tx.QueryRow(ctx, `SELECT
			(SELECT json_object_agg(relname, pg_get_indexdef(indexrelid)) FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = t),
			(SELECT json_object_agg(conname, pg_get_constraintdef(oid)) FROM pg_constraint WHERE conrelid = t)
			FROM to_regclass($1) t`, clone.SQL()).Scan(&indexes, &checks)
		if err != nil {
			return err
		}
		for _, x := range t.Indexes {
			x.TwinDef = indexTail(indexes[x.Name])
		}
		for _, k := range t.Checks {
			k.TwinDef = checks[k.Name]
		}
	}
	return nil
}
