package trigger

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// A reference that is written as an ID takes its text from the map. So the map must spell a text key
// as its row does, and not as a deleted row or an earlier reference did.
const (
	spellingTriggerName = model.FirstTrigger + " spelling"
	// respellSetting is on once a transaction has proposed a key that the map spells otherwise.
	respellSetting = "snowkey.respell"
)

func spellingFunction(t *model.Table) string {
	return fmt.Sprintf("snowkey.sync_spelling_%d()", t.Serial)
}

// spellingTrigger keeps the map's spelling up to date. It fires after the write, because until then
// a conflict may still turn the row away.
func spellingTrigger(t *model.Table, shape model.Shape) []string {
	var body string
	for _, c := range t.TextKeys() {
		uuid, bigint := expr.Columns("NEW", t, c.Name, shape)
		body += fmt.Sprintf("    UPDATE snowkey.map m SET spelling = %[1]s\n    WHERE m.id = %[2]s AND m.spelling IS DISTINCT FROM %[1]s;\n", expr.Spelling(c, uuid), bigint)
	}
	if body == "" {
		return nil
	}
	return []string{
		function(spellingFunction(t)+" RETURNS trigger", syncClauses(), "BEGIN\n"+body+"    RETURN NULL;\nEND"),
		"REVOKE ALL ON FUNCTION " + spellingFunction(t) + " FROM PUBLIC",
		fmt.Sprintf("CREATE OR REPLACE TRIGGER %s AFTER INSERT OR UPDATE ON %s FOR EACH ROW WHEN (current_setting('%s', true) = 'on') EXECUTE FUNCTION %s",
			ident(spellingTriggerName), t.SQL(), respellSetting, spellingFunction(t)),
		"ALTER TABLE " + t.SQL() + " ENABLE ALWAYS TRIGGER " + ident(spellingTriggerName),
	}
}
