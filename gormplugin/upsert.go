package gormplugin

import (
	"cmp"
	"database/sql/driver"
	"reflect"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// upsert finds the stored row for each row of an INSERT that has just run.
// RETURNING cannot do that: it leaves out the rows that were skipped, and GORM
// hands out the rest by position.
type upsert struct {
	stmt     *gorm.Statement
	plan     *plan
	conflict conflict
	values   clause.Values   // what was sent, hooks and all
	fields   []*schema.Field // the generated fields among the values
	rows     []row
	pending  []int  // the rows whose stored row is not yet known
	prefix   string // what each lookup starts with; see ignoreSnapshot
	beneath  string // the table to look in, if it is not that of the INSERT; see findBeneath
}

// query starts a query on the table that has the rows.
func (u *upsert) query() query {
	q := newQuery(u.stmt)
	q.table = cmp.Or(u.beneath, q.table)
	return q
}

// reconcile leaves each row holding the IDs that its stored row has.
func reconcile(db *gorm.DB, plan *plan) error {
	stmt := db.Statement
	on, isUpsert := conflictOf(stmt)
	// For a key with a default, GORM counts up from LastInsertId into maps.
	overwritten := plan.readBack && holdsMaps(stmt)
	if !isUpsert && !overwritten || db.DryRun || len(plan.generated) == 0 {
		return nil
	}
	if refilled(stmt, on) {
		return clearDropped(stmt, plan)
	}
	if _, recorded := stmt.Clauses["VALUES"]; isUpsert && !recorded {
		return checkMerge(stmt, plan, on)
	}
	u, err := newUpsert(stmt, plan, on)
	if err != nil || len(u.fields) == 0 {
		return err
	}
	if overwritten || returning(stmt) != nil {
		u.restore()
	}
	if !isUpsert || u.storedAsSent(db.RowsAffected) {
		return nil
	}
	return u.resolve(db.RowsAffected)
}

// checkMerge judges an upsert whose driver built the statement itself, and kept
// no record of the values to look up. SQL Server's does so. Its MERGE compares
// only primary keys, whatever target was named, so a key is stored as it was sent.
func checkMerge(stmt *gorm.Statement, plan *plan, on conflict) error {
	if assignmentOf(stmt).trusted() {
		return nil
	}
	onKey := !on.targeted() || on.onPrimaryKey(stmt.Schema)
	if stmt.Name() == sqlServer && onKey && allInPrimaryKey(plan.generated) {
		return nil
	}
	return unsupportedDatabaseError(stmt)
}

func allInPrimaryKey(fields []*schema.Field) bool {
	return !slices.ContainsFunc(fields, func(f *schema.Field) bool { return !f.PrimaryKey })
}

func holdsMaps(stmt *gorm.Statement) bool {
	if !stmt.ReflectValue.IsValid() {
		return false
	}
	t := stmt.ReflectValue.Type()
	return t.Kind() == reflect.Map || t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Map
}

// returning gives the statement's RETURNING clause, if the database has those.
func returning(stmt *gorm.Statement) *clause.Returning {
	if c, ok := stmt.Clauses["RETURNING"]; ok && slices.Contains(stmt.BuildClauses, "RETURNING") {
		r, _ := c.Expression.(clause.Returning)
		return &r
	}
	return nil
}

// refilled reports whether GORM has emptied the slice of structs and filled
// it with the inserted rows, as it does for DO NOTHING RETURNING *.
func refilled(stmt *gorm.Statement, on conflict) bool {
	r := returning(stmt)
	all := r != nil && (len(r.Columns) == 0 || len(r.Columns) == 1 && r.Columns[0].Name == "*")
	return all && on.DoNothing && stmt.ReflectValue.Kind() != reflect.Struct && !holdsMaps(stmt)
}

// clearDropped takes back the IDs of the structs that are no longer in a
// refilled slice, as the caller may still point to them.
func clearDropped(stmt *gorm.Statement, plan *plan) error {
	id := func(r row, field *schema.Field) sqltype.ID {
		v, _ := field.ValueOf(stmt.Context, r.record)
		return asID(v)
	}
	inserted := map[sqltype.ID]bool{}
	err := eachRow(stmt, func(r row) error {
		for _, field := range plan.generated {
			inserted[id(r, field)] = true
		}
		return nil
	})
	for _, s := range assignmentOf(stmt).slots {
		if !inserted[id(s.row, s.field)] {
			s.row.set(s.field, 0)
		}
	}
	return err
}

func newUpsert(stmt *gorm.Statement, plan *plan, on conflict) (*upsert, error) {
	u := &upsert{stmt: stmt, plan: plan, conflict: on}
	u.values, _ = stmt.Clauses["VALUES"].Expression.(clause.Values)
	for _, field := range plan.generated {
		if u.position(field.DBName) >= 0 {
			u.fields = append(u.fields, field)
		}
	}
	err := eachRow(stmt, func(r row) error {
		// GORM appends what RETURNING gave to a slice of maps.
		if len(u.rows) < len(u.values.Values) {
			u.pending = append(u.pending, len(u.rows))
			u.rows = append(u.rows, r)
		}
		return nil
	})
	return u, err
}

// position returns where a column stands among the values, or -1.
func (u *upsert) position(name string) int {
	return slices.IndexFunc(u.values.Columns, func(c clause.Column) bool { return c.Name == name })
}

func (u *upsert) sent(n int, field *schema.Field) sqltype.ID {
	return asID(u.values.Values[n][u.position(field.DBName)])
}

// asID gives zero for what is no ID, such as an SQL expression.
func asID(v any) sqltype.ID {
	var id sqltype.ID
	value, err := driver.DefaultParameterConverter.ConvertValue(v)
	if err != nil || id.Scan(value) != nil {
		return 0
	}
	return id
}

// restore puts back the IDs that were sent, where GORM may have written
// another row's over them.
func (u *upsert) restore() {
	for n, r := range u.rows {
		for _, field := range u.fields {
			if id := u.sent(n, field); id != 0 && r.checkSettable(field) == nil {
				r.set(field, id)
			}
		}
	}
}

// storedAsSent reports whether the rows are known to be right with no query.
func (u *upsert) storedAsSent(affected int64) bool {
	if assignmentOf(u.stmt).trusted() {
		return true
	}
	if allInPrimaryKey(u.fields) && u.conflict.onPrimaryKey(u.stmt.Schema) {
		return true
	}
	// With RETURNING, GORM counts skipped rows too; so does MySQL with clientFoundRows.
	exact := returning(u.stmt) == nil && u.stmt.Name() != mysql
	return exact && u.conflict.DoNothing && affected == int64(len(u.rows))
}
