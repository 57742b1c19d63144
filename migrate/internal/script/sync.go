package script

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/sqltext"
)

// A plan cached while the map was small must not go on scanning it as it grows.
const syncAttributes = definer + " SET enable_seqscan = off SET jit = off"

type syncColumn struct {
	UUID, Bigint string
	// Derived is the column that is always computed from the other, or empty if either may lead.
	Derived                        string
	Adds, Owns, Legacy, HasDefault bool
	IsBlank, Blank                 string
	Spelling, Cast, FromMap        string
}

// SyncName returns the signature of a table's trigger function.
func SyncName(t *model.Table, last bool) string {
	if last {
		return fmt.Sprintf("snowkey.resync_%d()", t.Serial)
	}
	return fmt.Sprintf("snowkey.sync_%d()", t.Serial)
}

// syncFunctions returns the trigger functions for a table in the given shape. With twoWay, a write
// to either column of a pair sets the other; without, the column under the original name leads.
// It always leads in the last trigger, because it is the one that users' triggers change.
func syncFunctions(t *model.Table, shape model.Shape, twoWay bool) []string {
	sql := []string{syncFunction(t, shape, twoWay, false)}
	if t.BeforeTriggers {
		sql = append(sql, syncFunction(t, shape, false, true))
	}
	return sql
}

func syncFunction(t *model.Table, shape model.Shape, twoWay, last bool) string {
	var data struct {
		Columns   []syncColumn
		Shortcuts []shortcut
		Claims    []claim
	}
	for _, c := range t.Columns {
		uuid, bigint := c.Pair(shape)
		s := syncColumn{
			UUID: ident(uuid), Bigint: ident(bigint), Adds: c.Owns && !last, Owns: c.Owns, Legacy: c.Legacy, HasDefault: c.HasDefault,
			Blank: sqltext.Literal(ZeroUUID), Spelling: spelling(c, "NEW."+ident(uuid)), FromMap: "m.uuid",
		}
		if !twoWay {
			s.Derived = ident(c.Shadow(shape))
		}
		if c.Blank {
			s.IsBlank = IsBlank(c, "NEW."+s.UUID)
		}
		if c.IsText() {
			s.Blank, s.Cast, s.FromMap = "''", "::text", "coalesce(m.spelling, m.uuid::text)"
		}
		data.Columns = append(data.Columns, s)
	}
	if twoWay {
		data.Shortcuts = []shortcut{newShortcut(t, data.Columns, model.UUID), newShortcut(t, data.Columns, model.Bigint)}
	}
	if last == t.BeforeTriggers { // the row has its final values
		data.Claims = claims(t, shape)
	}
	return function(SyncName(t, last)+" RETURNS trigger", syncAttributes, render("sync", data))
}

// syncTrigger makes one of our triggers, which fire for replicated writes too.
func syncTrigger(t *model.Table, last bool, events, when string) []string {
	name := model.FirstTrigger
	if last {
		name = model.LastTrigger
	}
	return []string{
		fmt.Sprintf("CREATE OR REPLACE TRIGGER %s BEFORE %s ON %s FOR EACH ROW %sEXECUTE FUNCTION %s", ident(name), events, t.SQL(), when, SyncName(t, last)),
		alter(t.Name, "ENABLE ALWAYS TRIGGER %s", name),
	}
}

func dropSync(t *model.Table) []string {
	return []string{
		"DROP TRIGGER IF EXISTS " + on(model.FirstTrigger, t.Name),
		"DROP TRIGGER IF EXISTS " + on(model.LastTrigger, t.Name),
		"DROP FUNCTION IF EXISTS " + SyncName(t, false) + ", " + SyncName(t, true),
	}
}
