package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/internal/convention"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/conn"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// An export renames the originals aside, builds the new tables beside them, and renames those into
// place. Its marker exists from before the first change until after the last.
const exportMarker = "snowkey_export"

func asideName(t *model.Table) string { return fmt.Sprint("snowkey_old_", t.Serial) }
func builtName(t *model.Table) string { return fmt.Sprint("snowkey_new_", t.Serial) }

// The file works out from the catalog which of its three parts are left to do.
const (
	isFresh     = "@snowkey_fresh"
	isBuilding  = "@snowkey_building"
	isFinishing = "@snowkey_finishing"
)

// file is an export. Plain SQL has no IF, and a procedure needs a delimiter on which migration tools
// do not agree, so each statement is prepared from a text that depends on a condition.
type file struct {
	*Writer
	strings.Builder
}

func (f *file) comment(text string) { fmt.Fprintf(f, "\n-- %s\n", text) }

func (f *file) always(statements ...string) {
	for _, statement := range statements {
		f.WriteString(statement + ";\n")
	}
}

func (f *file) when(condition string, statements ...string) {
	for _, statement := range statements {
		f.whenText(condition, model.Literal(statement))
	}
}

func (f *file) whenText(condition, text string) {
	f.always("SET @snowkey_sql = IF("+condition+", "+text+", 'DO 0')",
		"PREPARE snowkey FROM @snowkey_sql", "EXECUTE snowkey")
}

// refuse stops the file if a condition and then a test hold. Plain SQL cannot raise an error either,
// but the server quotes a mode that it does not know, up to the first comma.
func (f *file) refuse(condition, test, message string) {
	message = model.Literal(cut("snowkey: "+strings.ReplaceAll(message, ",", " "), 190))
	f.when(condition, fmt.Sprintf("SET @snowkey_refusal = IF(%s, %s, NULL)", test, message))
	f.always("SET SESSION sql_mode = COALESCE(@snowkey_refusal, @@sql_mode)")
}

// count returns a subquery on a table of information_schema, in the current database.
func count(table, schemaColumn, condition string) string {
	return fmt.Sprintf("(SELECT COUNT(*) FROM information_schema.%s WHERE %s = DATABASE() AND %s)",
		table, schemaColumn, condition)
}

func exists(table string) string {
	return count("tables", "table_schema", "table_name = "+model.Literal(table)) + " > 0"
}

// Export returns the file that makes the whole change offline.
func (w *Writer) Export() (string, error) {
	stored, err := state.PlanSQL(w.Plan)
	if err != nil {
		return "", err
	}
	f := &file{Writer: w}
	tables := w.tables(w.Plan.Tables)
	f.WriteString(w.render("export_begin", conn.SQLMode) + "\n")
	f.decide(tables)
	for _, t := range tables {
		f.checkTable(t)
	}
	f.setAside(tables)
	f.seed()
	f.build(tables)
	f.finish(tables, stored)
	f.WriteString("\n" + w.render("export_end", nil) + "\n")
	return f.String(), w.err
}

func (f *file) decide(tables []Table) {
	f.comment("Find out what is left to do.")
	const underWay = "SELECT 1 FROM " + convention.StateTable +
		" WHERE name = 'phase' AND value NOT IN ('prepared', 'rolled_back', 'finalized')"
	f.refuse(exists(convention.StateTable), "EXISTS ("+underWay+")",
		"an online migration is under way in this database: finalize it or roll it back")
	var columns []string
	for _, t := range tables {
		for _, c := range t.Migrating() {
			columns = append(columns, "("+model.Literal(t.Name)+", "+model.Literal(c.Name)+")")
		}
	}
	isMigrating := "(table_name, column_name) IN (" + strings.Join(columns, ", ") + ")"
	f.always(
		"SET @snowkey_uuids = "+count("columns", "table_schema", "data_type <> 'bigint' AND "+isMigrating),
		"SET @snowkey_bigints = "+count("columns", "table_schema", "data_type = 'bigint' AND "+isMigrating),
		"SET "+isFresh+" = @snowkey_uuids > 0",
		"SET "+isFinishing+" = "+isFresh+" OR "+exists(exportMarker),
		"SET "+isBuilding+" = "+isFinishing+" AND @snowkey_bigints = 0")
	f.refuse(isFresh, fmt.Sprint("@snowkey_uuids <> ", len(columns)),
		"some of the columns that should migrate are missing or are bigints already")
	f.refuse("@snowkey_bigints = 0", "NOT ("+isFresh+" OR "+exists(asideName(tables[0].Table))+")",
		"this database lacks the tables that the file was exported for")
}

func (f *file) setAside(tables []Table) {
	f.comment("Rename the tables aside, so that nobody can write to them any more.")
	f.when(isFresh, state.CreateSQL)
	f.when(isFresh, f.createMap()...)
	f.refuse(isFresh, fmt.Sprintf("EXISTS (SELECT 1 FROM %s WHERE name = 'plan' AND LOCATE(%s, value) = 0) "+
		"AND EXISTS (SELECT 1 FROM %s)", f.State(), model.Literal(`"layout":"`+f.Plan.Bits.Layout+`"`), f.ByID()),
		"an earlier attempt gave out IDs in another layout: run snowkey migrate rollback --purge")
	f.when(isFresh, "CREATE TABLE IF NOT EXISTS "+exportMarker+" (n int PRIMARY KEY)",
		"RENAME TABLE "+model.Join(tables, ", ", func(t Table) string { return model.Ident(t.Name) + " TO " + t.Original }))
}

func (f *file) seed() {
	f.comment("Give each UUID an ID, in the order of creation. A half of a pair is from a run that was stopped.")
	slots := model.SeedSlots(f.Plan.Bits)
	f.when(isBuilding,
		fmt.Sprintf("DELETE u FROM %s u LEFT JOIN %s i ON i.id = u.id WHERE i.id IS NULL", f.ByUUID(), f.ByID()),
		fmt.Sprintf("DELETE i FROM %s i LEFT JOIN %s u ON u.uuid = i.uuid WHERE u.id IS NULL", f.ByID(), f.ByUUID()))
	if respelt := f.Respelt(); respelt != "" {
		head, tail := f.Respell()
		f.when(isBuilding, head+"SELECT * FROM ("+respelt+") respelt"+tail)
	}
	for _, unpaired := range []string{f.UnpairedKeys(), f.UnpairedReferences()} {
		if unpaired == "" {
			continue
		}
		const now = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))"
		f.when(isBuilding,
			"DROP TEMPORARY TABLE IF EXISTS snowkey_seed",
			"CREATE TEMPORARY TABLE snowkey_seed (n bigint AUTO_INCREMENT PRIMARY KEY, "+
				"uuid binary(16), spelling varbinary(36), slot bigint) ENGINE=InnoDB",
			"INSERT INTO snowkey_seed (uuid, spelling, slot)\n"+unpaired,
			fmt.Sprintf("SET @snowkey_slot = (SELECT CAST(COALESCE(MAX(%s), -1) AS signed) FROM %s WHERE %s)",
				slots.OfSQL("id"), f.ByID(), slots.HasSQL("id")),
			fmt.Sprintf("UPDATE snowkey_seed SET slot = (@snowkey_slot := GREATEST(CAST(%s AS signed), @snowkey_slot + 1)) "+
				"ORDER BY n", slots.AtSQL("LEAST(COALESCE(slot, 0), "+now+")")),
			fmt.Sprintf("INSERT IGNORE INTO %s (uuid, id) SELECT uuid, %s FROM snowkey_seed ORDER BY uuid, n",
				f.ByUUID(), slots.IDSQL("slot")),
			fmt.Sprintf("INSERT INTO %s (id, uuid, spelling) SELECT u.id, s.uuid, s.spelling FROM snowkey_seed s "+
				"STRAIGHT_JOIN %s u FORCE INDEX (PRIMARY) ON u.uuid = s.uuid WHERE u.id = %s ORDER BY s.n",
				f.ByID(), f.ByUUID(), slots.IDSQL("s.slot")),
			"DROP TEMPORARY TABLE snowkey_seed")
	}
}

func (f *file) build(tables []Table) {
	for _, t := range tables {
		f.comment(fmt.Sprintf("Build table %d with bigint keys.", t.Serial))
		f.when(isBuilding, t.createTwin()...)
		row := t.copiedRow()
		f.when(isBuilding, fmt.Sprintf("INSERT INTO %s (%s)\nSELECT %s\nFROM %s o%s%s",
			t.Twin, columnsOf(row), valuesOf(row), t.Original, t.joinIDs(t.Columns), t.inTwinOrder()))
		if t.Counter() != nil {
			f.whenText(isBuilding, fmt.Sprintf("CONCAT(%s, (SELECT COALESCE(auto_increment, 1) FROM information_schema.tables "+
				"WHERE table_schema = DATABASE() AND table_name = %s))",
				model.Literal("ALTER TABLE "+t.Twin+" AUTO_INCREMENT = "), model.Literal(asideName(t.Table))))
		}
	}
	f.comment("Rename the new tables into place.")
	f.when(isBuilding,
		"RENAME TABLE "+model.Join(tables, ", ", func(t Table) string { return t.Twin + " TO " + model.Ident(t.Name) }))
}

func (f *file) finish(tables []Table, storePlan []string) {
	f.comment("Drop the old tables, and give their constraints to the new ones.")
	f.always("SET SESSION foreign_key_checks = 0")
	f.when(isFinishing, "DROP TABLE IF EXISTS "+model.Join(tables, ", ", func(t Table) string { return t.Original }))
	for _, t := range tables {
		add := func(kind, name, definition string) {
			isThere := fmt.Sprintf("table_name = %s AND constraint_type = '%s' AND constraint_name = %s",
				model.Literal(t.Name), kind, model.Literal(name))
			f.when(isFinishing+" AND "+count("table_constraints", "table_schema", isThere)+" = 0",
				"ALTER TABLE "+model.Ident(t.Name)+" ADD "+definition)
		}
		for _, check := range t.Checks {
			add("CHECK", check.Name, check.Definition)
		}
		for _, key := range t.ForeignKeys {
			add("FOREIGN KEY", key.Name, t.foreignKey(key))
		}
	}
	f.comment("Record the migration, for the bridge and for snowkey migrate retire.")
	record := slices.Concat(storePlan, []string{state.PhaseSQL(run.Finalized), state.ForgetStepsSQL})
	if f.Retired {
		record = append(record, state.FinishSQL(state.Retired)...)
	}
	f.when(isFinishing, append(record, "DROP TABLE "+exportMarker)...)
}
