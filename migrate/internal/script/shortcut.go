package script

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
)

// shortcut pairs all the columns of a usual insert, one with a new key and known references, in one
// statement. PL/pgSQL sets each expression up again in every transaction, so each one adds to
// a trigger's cost. What the shortcut leaves incomplete goes the long way.
type shortcut struct{ When, SQL, Complete string }

// newShortcut returns the shortcut for inserts that are written in the given shape.
func newShortcut(t *model.Table, columns []syncColumn, written model.Shape) shortcut {
	var when, values, targets, complete []string
	var key *syncColumn
	for i, c := range columns {
		given, derived := "NEW."+c.UUID, "NEW."+c.Bigint
		lookup := "(SELECT m.id FROM snowkey.map m WHERE m.uuid = " + asUUID(t.Columns[i], given) + ")"
		blank := c.IsBlank
		if written == model.Bigint {
			given, derived = derived, given
			lookup = "(SELECT " + c.FromMap + " FROM snowkey.map m WHERE m.id = " + given + ")"
			blank = given + " = 0"
		}
		if c.Owns {
			key, when = &columns[i], append(when, "NEW."+c.UUID+" IS NOT NULL")
			continue
		}
		if c.IsBlank != "" {
			lookup = "CASE WHEN NOT " + blank + " THEN " + lookup + " END"
		}
		when, values, targets = append(when, derived+" IS NULL"), append(values, lookup), append(targets, derived)
		complete = append(complete, fmt.Sprintf("(%s IS NOT NULL OR %s IS NULL)", derived, given))
	}
	if key == nil {
		return shortcut{strings.Join(when, " AND "), "SELECT " + strings.Join(values, ", ") + " INTO " + strings.Join(targets, ", "), strings.Join(complete, " AND ")}
	}
	return shortcut{
		When: strings.Join(when, " AND "),
		SQL: fmt.Sprintf("INSERT INTO snowkey.map VALUES (NEW.%[1]s::uuid, coalesce(NEW.%[2]s, snowkey.draw_id()), %[3]s) ON CONFLICT DO NOTHING\n"+
			"        RETURNING %[4]s INTO %[5]s;\n        NEW.%[2]s := coalesce(snowkey_id, NEW.%[2]s)",
			key.UUID, key.Bigint, key.Spelling,
			strings.Join(append([]string{"true", "id"}, values...), ", "), strings.Join(append([]string{"snowkey_fresh", "snowkey_id"}, targets...), ", ")),
		Complete: strings.Join(append([]string{"snowkey_fresh"}, complete...), " AND "),
	}
}
