package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// In the statements of this file, o is the original, t its twin, q the queue of rows to copy, and
// m1, m2 and so on are the map, once for each migrating column.

// Queue returns the temporary table that lists the rows to copy or to delete, numbered from 1.
func (w *Writer) Queue() string { return w.Beside("snowkey_queue") }

func pair(c *model.Column) string { return fmt.Sprint("m", c.Serial) }

func queued(c *model.Column) string { return fmt.Sprint("k", c.Serial) }

// joinIDs joins the map for the migrating ones among some columns of the original.
func (t Table) joinIDs(columns []*model.Column) string {
	var joins strings.Builder
	for _, v := range t.values("o", columns) {
		// A table that has just been filled may still look empty to the optimizer.
		fmt.Fprintf(&joins, "\n  LEFT JOIN %s %s FORCE INDEX (PRIMARY) ON %[2]s.uuid = %s",
			t.ByUUID(), pair(v.Column), v.Bytes(v.Source()))
	}
	return joins.String()
}

// inTwinShape returns the value that a column of the original should have in the twin.
func inTwinShape(c *model.Column) string {
	switch {
	case c.UUIDs == nil:
		return c.In("o")
	case len(c.UUIDs.Blanks) > 0:
		return fmt.Sprintf("IF(%s, 0, %s.id)", c.UUIDs.IsBlank(c.In("o")), pair(c))
	default:
		return pair(c) + ".id"
	}
}

// isPaired returns the test that the map has all of a row's UUIDs, and that they are well formed.
func (t Table) isPaired() string {
	tests := []string{"TRUE"}
	for _, v := range t.Values("o") {
		test := inTwinShape(v.Column) + " IS NOT NULL"
		if v.Form == model.Text {
			test += " AND (CHAR_LENGTH(" + v.Source() + ") = 36 OR " + v.IsBlank(v.Source()) + ")"
		}
		if t.HasOneCase(v.Column) {
			test += " AND NOT " + v.HasOtherCase(v.Source())
		}
		tests = append(tests, "("+v.Source()+" IS NULL OR "+test+")")
	}
	return strings.Join(tests[min(1, len(tests)-1):], "\n  AND ")
}

func (t Table) joinTwin() string {
	on := model.Join(t.Primary(), " AND ", func(c *model.Column) string { return c.In("t") + " = " + inTwinShape(c) })
	return "\n  LEFT JOIN " + t.Twin + " t FORCE INDEX (PRIMARY) ON " + on
}

func (t Table) hasNoTwin() string { return t.Primary()[0].In("t") + " IS NULL" }

// isMirrored returns the test that a row of the original has a twin with the same values.
func (t Table) isMirrored() string {
	tests := []string{"NOT " + t.hasNoTwin(), t.isPaired()}
	for _, c := range t.Written() {
		if c.UUIDs == nil {
			tests = append(tests, c.Same("o", "t"))
		} else {
			tests = append(tests, c.In("t")+" <=> "+inTwinShape(c))
		}
	}
	if key := t.Key(); key != nil && !key.UUIDs.Cascades {
		tests = append(tests, fmt.Sprintf("CAST(CAST(t.%s AS char CHARACTER SET ascii) AS binary) <=> CAST(%s AS binary)",
			model.LegacyColumn, key.UUIDs.Text(key.In("o"))))
	}
	return "(" + strings.Join(tests, "\n  AND ") + ") IS TRUE"
}

func (t Table) createQueue(row, from string) string {
	key := model.Join(t.Primary(), ", ", func(c *model.Column) string { return c.In(row) + " AS " + queued(c) })
	return fmt.Sprintf("CREATE TEMPORARY TABLE %s (n bigint AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB\nSELECT %s FROM %s",
		t.Queue(), key, from)
}

// inTwinOrder sorts rows by their new keys. Rows that are inserted in that order fill their pages.
func (t Table) inTwinOrder() string {
	return "\nORDER BY " + model.Join(t.Primary(), ", ", inTwinShape)
}

func (t Table) queueMissing() string {
	return t.createQueue("o", t.Original+" o"+t.joinIDs(t.Primary())+t.joinTwin()+"\nWHERE "+t.hasNoTwin()+t.inTwinOrder())
}

func (t Table) fromBoth() string { return t.Original + " o" + t.joinIDs(t.Columns) + t.joinTwin() }

// QueueToCopy returns the statement that lists the rows that have no twin. If exact is set, it lists
// those whose twins differ too.
func (t Table) QueueToCopy(exact bool) string {
	if !exact {
		return t.queueMissing()
	}
	return t.createQueue("o", t.fromBoth()+"\nWHERE NOT "+t.isMirrored()+t.inTwinOrder())
}

func (t Table) fromQueue(table, alias string) string {
	on := model.Join(t.Primary(), " AND ", func(c *model.Column) string { return c.In(alias) + " = q." + queued(c) })
	return fmt.Sprintf("%s q STRAIGHT_JOIN %s %s FORCE INDEX (PRIMARY) ON %s", t.Queue(), table, alias, on)
}

func (t Table) copiedRow() []assignment {
	var row []assignment
	for _, c := range t.Written() {
		row = append(row, assignment{model.Ident(c.Name), inTwinShape(c)})
	}
	return append(row, t.legacy("o")...)
}

// CopyQueued returns the statement that copies a part of the queue. It locks each row of the original
// until its twin is committed, and passes over those that a writer holds.
func (t Table) CopyQueued(first, last int64) string {
	return t.copyQueued(fmt.Sprint(first), fmt.Sprint(last))
}

func (t Table) copyQueued(first, last string) string {
	lock := "FOR SHARE"
	if t.MariaDB {
		lock = "LOCK IN SHARE MODE"
	}
	row := t.copiedRow()
	return fmt.Sprintf("INSERT INTO %s (%s)\nSELECT %s\nFROM %s%s\nWHERE q.n BETWEEN %s AND %s AND %s\n%s SKIP LOCKED\n"+
		"ON DUPLICATE KEY UPDATE %s",
		t.Twin, columnsOf(row), valuesOf(row), t.fromQueue(t.Original, "o"), t.joinIDs(t.Columns), first, last,
		t.isPaired(), lock, set(t.Twin+".", row))
}

// UnpairedInQueue returns a query for the values of a column that keep queued rows from being copied.
// It gives each one's bytes, spelling and time, whether it is well formed, and its text.
func (t Table) UnpairedInQueue(c *model.Column) string {
	u, value := c.UUIDs, c.In("o")
	wellFormed, born := u.IsUUID(value), "NULL"
	if t.HasOneCase(c) {
		wellFormed += " AND NOT " + u.HasOtherCase(value)
	}
	if u.Owns {
		born = t.Micros("o")
	}
	return fmt.Sprintf("SELECT %s, %s, %s AS born, %s, LEFT(CAST(%s AS char), 60) FROM %s%s\n"+
		"WHERE %s IS NOT NULL AND NOT %s AND (%s.id IS NULL OR NOT (%s)) ORDER BY born",
		u.Bytes(value), u.Spelling(value), born, wellFormed, value, t.fromQueue(t.Original, "o"),
		t.joinIDs([]*model.Column{c}), value, u.IsBlank(value), pair(c), wellFormed)
}

// joinOriginal joins each row of the twin to its original, and returns the test that there is none.
func (t Table) joinOriginal() (joins, isStale string) {
	var on []string
	for _, c := range t.Primary() {
		value := c.In("t")
		if u := c.UUIDs; u != nil {
			joins += fmt.Sprintf("\n  LEFT JOIN %s %s FORCE INDEX (PRIMARY) ON %[2]s.id = %s", t.ByID(), pair(c), value)
			value = u.Value(pair(c)+".uuid", pair(c)+".spelling")
			if len(u.Blanks) > 0 {
				value = fmt.Sprintf("IF(%s = 0, %s, %s)", c.In("t"), u.BlankValue(u.Blanks[0]), value)
			}
			value = u.Comparable(value)
		}
		on = append(on, c.In("o")+" = "+value)
	}
	joins += "\n  LEFT JOIN " + t.Original + " o FORCE INDEX (PRIMARY) ON " + strings.Join(on, " AND ")
	return joins, t.Primary()[0].In("o") + " IS NULL"
}

// QueueStale returns the statement that lists the twin's rows that have no original.
func (t Table) QueueStale() string {
	joins, isStale := t.joinOriginal()
	return t.createQueue("t", t.Twin+" t"+joins+"\nWHERE "+isStale)
}

// DeleteQueued returns the statement that deletes a part of that queue, where it still has no original.
func (t Table) DeleteQueued(first, last int64) string {
	joins, isStale := t.joinOriginal()
	return fmt.Sprintf("DELETE t FROM %s%s\nWHERE q.n BETWEEN %d AND %d AND %s",
		t.fromQueue(t.Twin, "t"), joins, first, last, isStale)
}

// Compare returns a query for the number of the original's rows, of those that are mirrored, and of the twin's.
func (t Table) Compare() string {
	return fmt.Sprintf("SELECT COUNT(*), COALESCE(SUM(%s), 0), (SELECT COUNT(*) FROM %s)\nFROM %s",
		t.isMirrored(), t.Twin, t.fromBoth())
}

// Unmirrored returns a query for the key of one row of the original that is not mirrored.
func (t Table) Unmirrored() string {
	key := model.Join(t.Primary(), ", ", func(c *model.Column) string {
		text := "CAST(" + c.In("o") + " AS char)"
		if c.UUIDs != nil {
			text = c.UUIDs.Text(c.In("o"))
		}
		return text
	})
	return fmt.Sprintf("SELECT CONCAT_WS(', ', %s) FROM %s\nWHERE NOT %s LIMIT 1", key, t.fromBoth(), t.isMirrored())
}

// CompareMap returns a query for the number of pairs that only one half of the map has.
func (w *Writer) CompareMap() string {
	return fmt.Sprintf("SELECT (SELECT COUNT(*) FROM %[1]s) + COUNT(*) - 2 * COALESCE(SUM(i.uuid = u.uuid), 0)\n"+
		"FROM %[2]s u LEFT JOIN %[1]s i FORCE INDEX (PRIMARY) ON i.id = u.id", w.ByID(), w.ByUUID())
}
