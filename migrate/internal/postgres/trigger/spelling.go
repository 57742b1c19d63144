package trigger

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

const spellingTriggerName = model.FirstTrigger + " spelling"

func spellingName(t *model.Table) string {
	return fmt.Sprintf("snowkey.sync_spelling_%d()", t.Serial)
}

// spellingTrigger returns the statements that make the spelling trigger, if the table's key is text.
//
// A reference that is written as an ID takes its text from the map. So the map must spell a text key
// as its row does, and not as a deleted row or an earlier reference did. The sync trigger notices a
// difference, and switches the setting snowkey.respell on. This trigger corrects the map after the
// write, because until then a conflict may still turn the row away.
func spellingTrigger(t *model.Table, shape model.Shape) ([]string, error) {
	key := t.Key()
	if key == nil || !key.Owns || key.Kind != model.TextKind {
		return nil, nil
	}
	spelling := trigger{
		Name:     spellingTriggerName,
		Table:    t.Name,
		Events:   "AFTER INSERT OR UPDATE",
		When:     "(current_setting('snowkey.respell', true) = 'on')",
		Function: spellingName(t),
	}
	body, err := sqltext.Render(templates, "spelling", newColumn(key, shape))
	if err != nil {
		return nil, err
	}
	var sql sqltext.Statements
	sql.Try(function{Signature: spelling.Function, Body: body}.create())
	sql.TryAll(spelling.create())
	return sql.Result()
}
