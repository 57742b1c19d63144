package conformance_test

import (
	"math/rand/v2"
	"slices"
	"strings"
)

type statement struct {
	sql  string
	args []any
}

// transaction is some statements, and what they make of a writer's record.
type transaction struct {
	*writer
	after      record
	statements []statement
	// outcome is that of the last statement.
	outcome outcome
}

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

// operation adds a change of a table's row to a transaction, and reports whether it could.
type operation func(tx *transaction, t *table, r row) bool

var operations = []operation{
	(*transaction).add, (*transaction).add, (*transaction).add, (*transaction).remove,
	(*transaction).update, (*transaction).updateQuietly, (*transaction).relink, (*transaction).rekey,
	(*transaction).upsert, (*transaction).ignore, (*transaction).replace,
}

// invent returns a transaction of up to three random operations.
func (w *writer) invent() *transaction {
	tx := &transaction{writer: w, after: w.record}
	for wanted := pick(w.random, 1, 1, 2, 3); len(tx.statements) < wanted && tx.canGoOn(); {
		t, next := pick(w.random, w.schema.tables...), *tx
		next.after = tx.after.clone()
		do, r := (*transaction).add, row(nil)
		if rows := tx.after[t]; len(rows) > 0 {
			do, r = pick(w.random, operations...), pick(w.random, rows...)
			// This keeps the record small, however long the test takes.
			if len(rows) > 2*w.rows && w.random.IntN(2) == 0 {
				do = (*transaction).remove
			}
		}
		if do(&next, t, r) && next.outcome != unclear {
			*tx = next
		}
	}
	return tx
}

// canGoOn is false after a refusal, and once there is a row whose key is not known yet.
func (tx *transaction) canGoOn() bool {
	return tx.outcome == accepted && !slices.ContainsFunc(tx.schema.tables, func(t *table) bool {
		return slices.ContainsFunc(tx.after[t], func(r row) bool { return r["id"] == unread{} })
	})
}

func (tx *transaction) run(statements ...statement) bool {
	tx.statements = slices.Concat(tx.statements, statements)
	return true
}

// newRow returns a row that the table would accept, or nil if it finds none.
func (tx *transaction) newRow(t *table) row {
	r := row{"tag": tx.newTag(), "n": tx.random.Int64N(1000), "created_at": tx.newTime(), "updated_at": unread{}}
	if id := t.column("id"); id != nil {
		r["id"] = tx.newValue(id.kind)
	}
	for _, l := range t.links {
		if r = tx.withParent(r, l); r == nil {
			return nil
		}
	}
	if tx.after.collides(t, r) {
		return nil
	}
	return r
}

func (tx *transaction) withParent(r row, l *link) row {
	parents := filter(tx.after[l.parent], func(parent row) bool { return parent["id"] != unread{} })
	// Where that cannot collide with another writer's row, the parent may be one that all of them refer to.
	if !l.unique && !slices.Contains(l.child.primary, l.columns[0]) && tx.idle != nil {
		common := tx.idle.record[l.parent]
		parents = append(parents, common[:min(len(common), 2)]...)
	}
	switch {
	case l.nullable && (len(parents) == 0 || tx.random.IntN(3) == 0):
		return r.with(l.columns)
	case len(parents) == 0:
		return nil
	default:
		return r.with(l.columns, pick(tx.random, parents...).values(l.parent.primary)...)
	}
}

func insertOf(t *table, rows ...row) statement {
	columns := filter(t.columnNames(), func(name string) bool { return rows[0][name] != unread{} })
	tuple := "(" + list(slices.Repeat([]string{"?"}, len(columns))) + ")"
	s := statement{sql: "INSERT INTO " + t.name + " (" + list(columns) + ") VALUES " +
		list(slices.Repeat([]string{tuple}, len(rows)))}
	for _, r := range rows {
		s.args = append(s.args, r.values(columns)...)
	}
	return s
}

func whereRow(t *table) string { return " WHERE " + strings.Join(t.primary, " = ? AND ") + " = ?" }

func deleteOf(t *table, r row) statement {
	return statement{"DELETE FROM " + t.name + whereRow(t), r.values(t.primary)}
}

// insert tries to add so many rows in one statement.
func (tx *transaction) insert(t *table, count int) bool {
	var rows []row
	for range count {
		if r := tx.newRow(t); r != nil {
			tx.after.put(t, r.tag(), r)
			rows = append(rows, r)
		}
	}
	return rows != nil && tx.run(insertOf(t, rows...))
}

func (tx *transaction) add(t *table, _ row) bool { return tx.insert(t, pick(tx.random, 1, 1, 2)) }

func touched(r row) row { return r.with([]string{"updated_at"}, unread{}) }

func (tx *transaction) set(t *table, r row, columns []string, values ...any) bool {
	after := touched(r.with(columns, values...))
	if tx.after.collides(t, after) {
		return false
	}
	tx.outcome = tx.after.change(tx.schema, t, r, after)
	return tx.run(statement{
		"UPDATE " + t.name + " SET " + strings.Join(columns, " = ?, ") + " = ?" + whereRow(t),
		slices.Concat(values, r.values(t.primary)),
	})
}

// update sometimes changes nothing, for which MariaDB fires the triggers all the same.
func (tx *transaction) update(t *table, r row) bool {
	return tx.set(t, r, []string{"n"}, r["n"].(int64)+tx.random.Int64N(4))
}

// updateQuietly keeps MySQL from moving the timestamp, in the other shape too.
func (tx *transaction) updateQuietly(t *table, r row) bool {
	tx.after.put(t, r.tag(), touched(r.with([]string{"n"}, r["n"].(int64)+1)))
	return tx.run(statement{
		"UPDATE " + t.name + " SET n = n + 1, updated_at = updated_at" + whereRow(t), r.values(t.primary),
	})
}

func (tx *transaction) relink(t *table, r row) bool {
	if len(t.links) == 0 {
		return false
	}
	l := pick(tx.random, t.links...)
	moved := tx.withParent(r, l)
	return moved != nil && tx.set(t, r, l.columns, moved.values(l.columns)...)
}

func (tx *transaction) rekey(t *table, r row) bool {
	id := t.column("id")
	return id != nil && id.kind != counter && tx.set(t, r, []string{"id"}, tx.newValue(id.kind))
}

// rival returns a row to insert, and the columns in which it collides with r. Those are nil if it does not.
func (tx *transaction) rival(t *table, r row) (rival row, on []string) {
	if rival = tx.newRow(t); rival == nil {
		return nil, nil
	}
	on = pick(tx.random, nil, []string{"tag"}, t.primary)
	return rival.with(on, r.values(on)...), on
}

func (tx *transaction) upsert(t *table, r row) bool {
	rival, on := tx.rival(t, r)
	switch {
	case rival == nil:
		return false
	case on == nil:
		on = t.primary
		tx.after.put(t, rival.tag(), rival)
	default:
		tx.after.put(t, r.tag(), touched(r.with([]string{"n"}, rival["n"])))
	}
	return tx.run(tx.backend.upsert(insertOf(t, rival), on))
}

func (tx *transaction) ignore(t *table, r row) bool {
	rival, on := tx.rival(t, r)
	if rival != nil && on == nil {
		tx.after.put(t, rival.tag(), rival)
	}
	return rival != nil && tx.run(tx.backend.ignore(insertOf(t, rival)))
}

// replace gives a new row the tag of r, and sometimes its id too.
func (tx *transaction) replace(t *table, r row) bool {
	if tx.after.change(tx.schema, t, r, nil) != accepted {
		return false
	}
	successor := tx.newRow(t)
	if successor == nil {
		return false
	}
	if successor["tag"] = r.tag(); t.column("id") != nil && tx.random.IntN(2) == 0 {
		successor["id"] = r["id"]
	}
	// The server also replaces whatever is in the way before the cascades have run.
	if tx.record.collides(t, successor) || len(tx.statements) > 0 {
		return false
	}
	tx.after.put(t, successor.tag(), successor)
	return tx.run(tx.backend.replace(deleteOf(t, r), insertOf(t, successor))...)
}

func (tx *transaction) remove(t *table, r row) bool {
	tx.outcome = tx.after.change(tx.schema, t, r, nil)
	return tx.run(deleteOf(t, r))
}
