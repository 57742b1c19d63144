package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// unpaired returns a query for the UUIDs that some columns hold and the map lacks: their bytes, their
// spellings and their rows' times. It is empty if no column is chosen.
func (w *Writer) unpaired(chosen func(*model.UUIDs) bool) string {
	var selects []string
	for _, t := range w.tables(w.Plan.Tables) {
		for _, v := range t.Values("o") {
			if !chosen(v.UUIDs) {
				continue
			}
			bytes := v.Bytes(v.Source())
			selects = append(selects, fmt.Sprintf(
				"SELECT CAST(%s AS binary(16)) AS uuid, CAST(%s AS binary(36)) AS spelling, %s AS micros\n"+
					"  FROM %s o%s\n  WHERE %s.id IS NULL AND LENGTH(%s) = 16 AND NOT %s",
				bytes, v.Spelling(v.Source()), t.Micros("o"), t.Original, t.joinIDs([]*model.Column{v.Column}),
				pair(v.Column), bytes, v.IsBlank(v.Source())))
		}
	}
	return strings.Join(selects, "\nUNION ALL\n")
}

// UnpairedKeys returns a query for the keys that have no ID yet, in the order of their creation.
// A UUID that is a key of several tables comes once for each.
func (w *Writer) UnpairedKeys() string {
	keys := w.unpaired(func(u *model.UUIDs) bool { return u.Owns })
	if keys == "" {
		return ""
	}
	return keys + "\nORDER BY micros, uuid"
}

// UnpairedReferences is the same for loose references, which may name rows that are gone.
func (w *Writer) UnpairedReferences() string {
	references := w.unpaired(func(u *model.UUIDs) bool { return u.Loose })
	if references == "" {
		return ""
	}
	return "SELECT uuid, NULL, MIN(micros) AS earliest FROM (\n" + references +
		"\n) loose GROUP BY uuid ORDER BY earliest, uuid"
}

// HalfPairs returns a query for the pairs that the map has by ID only, in the order of their UUIDs.
// Its last column says whether the UUID has another ID already.
func (w *Writer) HalfPairs() string {
	return fmt.Sprintf("SELECT i.uuid, i.id, u.id IS NOT NULL FROM %s i "+
		"LEFT JOIN %s u FORCE INDEX (PRIMARY) ON u.uuid = i.uuid WHERE NOT u.id <=> i.id ORDER BY i.uuid, i.id",
		w.ByID(), w.ByUUID())
}

// Respelt returns a query for the pairs of an earlier attempt whose keys have since changed their letter case.
// It gives them as the map should hold them, and is empty if no key is text.
func (w *Writer) Respelt() string {
	var selects []string
	for _, t := range w.tables(w.Plan.Tables) {
		for _, v := range t.Values("o") {
			if v.Owns && v.Form == model.Text {
				selects = append(selects, fmt.Sprintf("SELECT i.id, i.uuid, CAST(%s AS binary) AS spelt FROM %s o%s\n"+
					"  JOIN %s i ON i.id = %s.id WHERE NOT i.spelling <=> CAST(%[1]s AS binary)",
					v.Spelling(v.Source()), t.Original, t.joinIDs([]*model.Column{v.Column}), w.ByID(), pair(v.Column)))
			}
		}
	}
	return strings.Join(selects, "\nUNION ALL\n")
}

// Respell returns the two ends of the statement that stores such pairs.
func (w *Writer) Respell() (head, tail string) {
	return "INSERT INTO " + w.ByID() + " (id, uuid, spelling) ", " ON DUPLICATE KEY UPDATE spelling = VALUES(spelling)"
}

// NilKey returns the test that the table has the nil UUID as a key, although references take that for no row.
// It is empty if there is nothing to test.
func (t Table) NilKey(table string) string {
	isBlank := func(c *model.Column) bool { return slices.Contains(c.UUIDs.Blanks, model.NilUUID) }
	hasBlanks := func(other *model.Table) bool { return slices.ContainsFunc(other.Migrating(), isBlank) }
	key := t.Key()
	if key == nil || !key.UUIDs.Owns || !slices.ContainsFunc(t.Plan.Tables, hasBlanks) {
		return ""
	}
	return fmt.Sprintf("EXISTS (SELECT 1 FROM %s o WHERE %s = %s)",
		table, key.In("o"), key.UUIDs.BlankValue(model.NilUUID))
}
