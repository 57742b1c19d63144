package script

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
)

// A reference that is written as an ID takes its text from the map. So the map must spell a text key
// as its row does, and not as a deleted row or an earlier reference did.
const (
	spellingTriggerName = model.FirstTrigger + " spelling"
	// respellSetting is on once a transaction has proposed a key that the map spells otherwise.
	respellSetting = "snowkey.respell"
)

// spelling gives a text key's value if it differs from its UUID's usual text, as upper case does.
// Shortcuts use it, so it names pg_catalog throughout.
func spelling(c *model.Column, value string) string {
	if c.IsText() {
		text := value + `::pg_catalog.text COLLATE pg_catalog."C"`
		return "CASE WHEN " + op(text, "<>", value+"::pg_catalog.uuid::pg_catalog.text") + " THEN " + text + " END"
	}
	return `NULL::pg_catalog.text COLLATE pg_catalog."C"`
}

func textKeys(t *model.Table) []*model.Column {
	var keys []*model.Column
	for _, c := range t.Columns {
		if c.Owns && c.IsText() {
			keys = append(keys, c)
		}
	}
	return keys
}

func spellingFunction(t *model.Table) string {
	return fmt.Sprintf("snowkey.sync_spelling_%d()", t.Serial)
}

// spellingTrigger keeps the map's spelling up to date. It fires after the write, because until then
// a conflict may still turn the row away.
func spellingTrigger(t *model.Table, shape model.Shape) []string {
	var body string
	for _, c := range textKeys(t) {
		uuid, bigint := qualified("NEW", t, c.Name, shape)
		body += fmt.Sprintf("    UPDATE snowkey.map m SET spelling = %[1]s\n    WHERE m.id = %[2]s AND m.spelling IS DISTINCT FROM %[1]s;\n", spelling(c, uuid), bigint)
	}
	if body == "" {
		return nil
	}
	return []string{
		function(spellingFunction(t)+" RETURNS trigger", syncClauses(), "BEGIN\n"+body+"    RETURN NULL;\nEND"),
		"REVOKE ALL ON FUNCTION " + spellingFunction(t) + " FROM PUBLIC",
		fmt.Sprintf("CREATE OR REPLACE TRIGGER %s AFTER INSERT OR UPDATE ON %s FOR EACH ROW WHEN (current_setting('%s', true) = 'on') EXECUTE FUNCTION %s",
			ident(spellingTriggerName), t.SQL(), respellSetting, spellingFunction(t)),
		alter(t.Name, "ENABLE ALWAYS TRIGGER %s", spellingTriggerName),
	}
}

// respell returns a statement for each text key, which corrects the map where the key was spelt anew
// with no trigger watching. With live it locks the rows, so that a writer's newer spelling is not undone.
func respell(p *model.Plan, since string, live bool) []string {
	var sql []string
	for _, t := range p.Tables {
		for _, c := range textKeys(t) {
			key := "stored." + ident(c.Name)
			rows := fmt.Sprintf("SELECT m.id, %[1]s FROM %[2]s stored JOIN snowkey.map m ON m.uuid = %[3]s WHERE m.spelling IS DISTINCT FROM %[1]s%[4]s",
				spelling(c, key), t.SQL(), asUUID(c, key), writtenSince("stored.xmin", since))
			if live {
				rows += " FOR KEY SHARE OF stored"
			}
			sql = append(sql, "UPDATE snowkey.map SET spelling = stale.spelling FROM ("+rows+") stale (id, spelling) WHERE map.id = stale.id")
		}
	}
	return sql
}
