package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// The order is that in which the triggers are created.
var (
	mirrorEvents = []string{"delete", "update", "insert"}
	legacyEvents = []string{"legacy_update", "legacy_insert"}
)

// TriggerName returns the name of the trigger for an event, which is the same in both databases.
func (t Table) TriggerName(event string) string { return fmt.Sprintf("snowkey_%d_%s", t.Serial, event) }

func (t Table) originalEvents() []string {
	if t.Counter() == nil {
		return mirrorEvents
	}
	return slices.Concat(mirrorEvents, []string{"turn"})
}

func (t Table) twinEvents() []string {
	if t.Key() == nil {
		return t.originalEvents()
	}
	return slices.Concat(t.originalEvents(), legacyEvents)
}

// TriggerNames returns the names of the original's triggers, and of the twin's.
func (t Table) TriggerNames() (original, twin []string) {
	return each(t.originalEvents(), t.TriggerName), each(t.twinEvents(), t.TriggerName)
}

func (t Table) originalTriggers() []string {
	return each(t.originalEvents(), func(event string) string { return t.render("original_"+event, t) })
}

func (t Table) twinTriggers() []string {
	return each(t.twinEvents(), func(event string) string { return t.render("twin_"+event, t) })
}

func each[T any](items []T, write func(T) string) []string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return written
}

// ToTwin returns the variable that is set while a write is mirrored into the twin, and that keeps the
// twin's triggers from sending it back. It holds the statement's time, because a statement that is
// killed leaves it set.
func (t Table) ToTwin() string { return fmt.Sprint("@snowkey_to_twin_", t.Serial) }

// ToOriginal is ToTwin for the other direction.
func (t Table) ToOriginal() string { return fmt.Sprint("@snowkey_to_original_", t.Serial) }

// Value is a migrating column of the row OLD or NEW, which a trigger converts into a variable.
type Value struct {
	*model.UUIDs
	Table  Table
	Column *model.Column
	Row    string
}

// Values returns a row's migrating columns.
func (t Table) Values(row string) []Value { return t.values(row, t.Migrating()) }

// KeyValues returns those of the primary key.
func (t Table) KeyValues(row string) []Value { return t.values(row, t.Primary()) }

func (t Table) values(row string, columns []*model.Column) []Value {
	var values []Value
	for _, c := range columns {
		if c.UUIDs != nil {
			values = append(values, Value{c.UUIDs, t, c, row})
		}
	}
	return values
}

// Source returns the value as the trigger got it.
func (v Value) Source() string { return v.Column.In(v.Row) }

// Variable returns the variable that holds it in the other shape.
func (v Value) Variable() string { return variable(v.Column, v.Row) }

func variable(c *model.Column, row string) string {
	return fmt.Sprintf("snowkey_%s_%d", strings.ToLower(row), c.Serial)
}

// Expected reports whether the map is likely to have the value. Reading a pair that is not there locks
// a gap, and then inserts deadlock, so a new key is inserted first.
func (v Value) Expected() bool { return !v.Owns || v.Row == "OLD" }

// Born returns the time for the ID of a row that was inserted too late for the seeding.
func (v Value) Born() string {
	if v.Owns && v.Row == "OLD" {
		return v.Table.Micros(v.Row)
	}
	return "NULL"
}

// Message returns the text of an error about the value, within the server's limit.
func (v Value) Message(problem string) string {
	return model.Literal("snowkey: " + cut(v.Table.Name+"."+v.Column.Name, 60) + " " + problem)
}

// converted returns a column of a row in the other shape.
func converted(c *model.Column, row string) string {
	if c.UUIDs == nil {
		return c.In(row)
	}
	return variable(c, row)
}

// assignment is a column with the value that it gets.
type assignment struct{ Column, Value string }

// row returns a whole row in the other shape.
func (t Table) row(row string) []assignment {
	var all []assignment
	for _, c := range t.Written() {
		all = append(all, assignment{model.Ident(c.Name), converted(c, row)})
	}
	return all
}

func (t Table) legacy(row string) []assignment {
	if !t.HasLegacy() {
		return nil
	}
	key := t.Key()
	return []assignment{{model.LegacyColumn, key.UUIDs.Text(key.In(row))}}
}

func columnsOf(row []assignment) string {
	return model.Join(row, ", ", func(a assignment) string { return a.Column })
}

func valuesOf(row []assignment) string {
	return model.Join(row, ", ", func(a assignment) string { return a.Value })
}

func set(table string, row []assignment) string {
	return model.Join(row, ", ", func(a assignment) string { return table + a.Column + " = " + a.Value })
}

// InsertTwin returns the statement that adds a row of the original to the twin.
func (t Table) InsertTwin(row string) string {
	return t.insert(t.Twin, append(t.row(row), t.legacy(row)...))
}

// InsertOriginal returns the statement that adds a row of the twin to the original.
func (t Table) InsertOriginal(row string) string { return t.insert(t.Original, t.row(row)) }

func (t Table) insert(table string, row []assignment) string {
	return fmt.Sprintf("INSERT %sINTO %s (%s)\n      VALUES (%s)", t.InUTC(), table, columnsOf(row), valuesOf(row))
}

// InUTC returns the hint, if one is needed, that runs a statement in UTC. MySQL copies a timestamp by way of
// the session's local time, and so would move one from the hour that comes twice when the clocks go back.
func (t Table) InUTC() string {
	if t.MariaDB || !slices.ContainsFunc(t.Columns, func(c *model.Column) bool { return c.Class == model.Timestamp }) {
		return ""
	}
	return "/*+ SET_VAR(time_zone = '+00:00') */ "
}

// PutTwin is InsertTwin for a twin that is still being filled. It overwrites a row that is in the way,
// which is either this one, or one that a cascade has deleted from the original.
func (t Table) PutTwin(row string) string {
	return t.InsertTwin(row) + "\n      ON DUPLICATE KEY UPDATE " + set("", append(t.row(row), t.legacy(row)...))
}

// changes returns what an update does to the other shape. Every column is set, or an ON UPDATE
// timestamp would move in one shape only. A key or a reference that has not changed keeps its spelling.
func (t Table) changes() []assignment {
	row := t.row("NEW")
	for i, c := range t.Written() {
		if c.UUIDs != nil {
			row[i].Value = fmt.Sprintf("IF(%s, %s, %s)", c.Same("NEW", "OLD"), row[i].Column, row[i].Value)
		}
	}
	return row
}

// TwinChanges returns the SET clause of an update of the twin.
func (t Table) TwinChanges() string { return set("", append(t.changes(), t.legacy("NEW")...)) }

// OriginalChanges returns the SET clause of an update of the original.
func (t Table) OriginalChanges() string { return set("", t.changes()) }

// IsOldRow returns the condition that finds the row OLD in the other shape.
func (t Table) IsOldRow() string {
	return model.Join(t.Primary(), " AND ", func(c *model.Column) string {
		return model.Ident(c.Name) + " = " + converted(c, "OLD")
	})
}

// IsUnchanged returns the test that a table still holds the row OLD. MariaDB fires a trigger for rows
// that it has not written too, and then NEW is false.
func (t Table) IsUnchanged(table string) string {
	same := model.Join(t.Written(), "\n      AND ", func(c *model.Column) string { return c.Same("kept", "OLD") })
	found := model.Join(t.Primary(), " AND ", func(c *model.Column) string { return c.In("kept") + " = " + c.In("OLD") })
	return fmt.Sprintf("(SELECT %s\n    FROM %s kept WHERE %s LOCK IN SHARE MODE)", same, table, found)
}

// IDOf returns the procedure that gives a UUID's ID.
func (w *Writer) IDOf() string { return w.Beside("snowkey_id_of") }

// UUIDOf returns the procedure that gives an ID's UUID.
func (w *Writer) UUIDOf() string { return w.Beside("snowkey_uuid_of") }

// Slots returns the arithmetic of the IDs that the triggers make.
func (w *Writer) Slots() model.Slots { return model.TriggerSlots(w.Plan.Bits) }

// createShared returns the statements that make what all the triggers use.
func (w *Writer) createShared() []string {
	return slices.Concat(w.DropShared(), []string{w.render("id_of", w), w.render("uuid_of", w)}, w.createTurns())
}

// DropShared returns the statements that drop that.
func (w *Writer) DropShared() []string {
	return []string{
		"DROP PROCEDURE IF EXISTS " + w.IDOf(), "DROP PROCEDURE IF EXISTS " + w.UUIDOf(), "DROP TABLE IF EXISTS " + w.Turns(),
	}
}
