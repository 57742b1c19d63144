package script

import (
	"fmt"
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
