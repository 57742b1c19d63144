package script

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// StandInColumn marks the empty table that stands in for a twin while its view is made.
const StandInColumn = "snowkey_stand_in"

// Finalize returns the steps that put the twins in the originals' places.
func (w *Writer) Finalize() []Step {
	steps := w.detach("drop the foreign keys of the originals", func(t Table) string { return t.Original })
	tables := w.tables(w.Plan.Tables)
	for _, t := range tables {
		_, names := t.TriggerNames()
		sql := each(names, func(name string) string { return "DROP TRIGGER IF EXISTS " + w.Beside(name) })
		steps = append(steps, t.step("untrigger", "drop the triggers of the twin of", Statements, sql...))
	}
	for _, t := range tables {
		if key := t.Key(); key != nil && key.UUIDs.Cascades {
			steps = append(steps, t.step("legacy", "bring legacy_uuid up to date in", Long, t.renewLegacy()...))
		}
	}
	// All the originals go first, because a twin's foreign keys have the same names as theirs.
	for i := range tables {
		t := tables[len(tables)-1-i]
		steps = append(steps, t.step("drop", "drop the original of", Drop, "DROP TABLE IF EXISTS "+t.Original))
	}
	for _, t := range tables {
		steps = append(steps, t.step("move", "move the twin of", Move, t.move()...))
	}
	return append(steps, Step{Name: "unshare", Title: "drop what the triggers shared", SQL: w.DropShared()})
}

// renewLegacy corrects the rows whose keys a foreign key has changed. Only then can their index be unique.
func (t Table) renewLegacy() []string {
	key := t.Key()
	text := model.TextOfBytes("m.uuid")
	// A timestamp that is not set would move.
	row := []assignment{{model.LegacyColumn, "COALESCE(m.spelling, " + text + ")"}}
	for _, c := range t.Written() {
		if c.Class == model.Timestamp || c.Class == model.DateTime {
			row = append(row, assignment{model.Ident(c.Name), c.In("t")})
		}
	}
	renew := fmt.Sprintf("UPDATE %s t LEFT JOIN %s m ON m.id = %s SET %s\nWHERE NOT %s <=> m.uuid",
		t.Twin, t.ByID(), key.In("t"), set("t.", row), model.Plain.Bytes("t."+model.LegacyColumn))
	if len(t.PrimaryKey) > 1 {
		return []string{renew}
	}
	return []string{renew, fmt.Sprintf("ALTER TABLE %s DROP INDEX %s, ADD UNIQUE KEY %[2]s (%s)",
		t.Twin, model.Ident(legacyIndex(t.Name)), model.LegacyColumn)}
}

// move returns the statements that move a twin. A view can only be made on a table that exists, so an
// empty one that refuses rows stands in. One RENAME then exchanges the twin and the view.
func (t Table) move() []string {
	var names []string
	for _, c := range t.Columns {
		if !c.Invisible {
			names = append(names, c.Name)
		}
	}
	if t.HasLegacy() {
		names = append(names, model.LegacyColumn)
	}
	columns, view := model.Idents(names), fmt.Sprint("snowkey_view_", t.Serial)
	// The view takes its types from the table that it ends up on. The real ones might not fit into the stand-in.
	bareColumns := model.Join(names, ", ", func(name string) string { return model.Ident(name) + " tinyint" })
	return []string{
		fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s tinyint PRIMARY KEY, %s, "+
			"CONSTRAINT %[2]s_%[4]d CHECK (%[2]s IS NULL)) ENGINE=InnoDB",
			t.Original, StandInColumn, bareColumns, t.Serial),
		t.View(view, columns, t.Name),
		"DROP TABLE IF EXISTS " + t.Original,
		fmt.Sprintf("RENAME TABLE %s TO %s, %s TO %[1]s", t.Twin, t.Original, t.Beside(view)),
	}
}

// Rollback returns the steps that take the twins away. By then the phase has closed those to the new application.
func (w *Writer) Rollback() []Step {
	steps := w.detach("drop the foreign keys of the twins", func(t Table) string { return t.Twin })
	tables := w.tables(w.Plan.Tables)
	for _, t := range tables {
		names, _ := t.TriggerNames()
		sql := each(names, func(name string) string { return "DROP TRIGGER IF EXISTS " + w.Own(name) })
		steps = append(steps, t.step("back", "drop the triggers of", Statements, sql...))
	}
	for i := range tables {
		t := tables[len(tables)-1-i]
		steps = append(steps, t.step("untwin", "drop the twin of", Statements, "DROP TABLE IF EXISTS "+t.Twin))
	}
	return append(steps, Step{Name: "clear", Title: "drop the database " + w.BigintDatabase(), Kind: Clear})
}
