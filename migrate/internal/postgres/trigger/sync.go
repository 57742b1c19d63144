package trigger

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// syncSettings are what a trigger function runs under, but for its shortcuts. A plan cached while a
// table was small must not go on scanning it as it grows.
var syncSettings = []struct{ Name, Value string }{{"search_path", "pg_catalog, pg_temp"}, {"enable_seqscan", "off"}, {"jit", "off"}}

func syncClauses() string {
	clauses := "SECURITY DEFINER"
	for _, s := range syncSettings {
		clauses += " SET " + s.Name + " = " + s.Value
	}
	return clauses
}

// From this size on, the planner looks keys up in the map's indexes unasked. The map never shrinks.
const largeMapBytes = 1 << 20

type syncColumn struct {
	UUID, Bigint string
	// Derived is the column that is always computed from the other, or empty if either may lead.
	Derived string
	// Agrees, if set, tests that the derived column is right already, and may keep its spelling.
	Agrees string
	// Respell is set for a text key: the setting that wakes its spelling trigger.
	Respell                        string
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
func syncFunctions(p *model.Plan, t *model.Table, shape model.Shape, twoWay bool) ([]string, error) {
	var sql sqltext.Statements
	sql.TryAll(syncFunction(p, t, shape, twoWay, false))
	if t.BeforeTriggers {
		sql.TryAll(syncFunction(p, t, shape, false, true))
	}
	sql.Add(spellingTrigger(t, shape)...)
	return sql.Result()
}

func syncFunction(p *model.Plan, t *model.Table, shape model.Shape, twoWay, last bool) ([]string, error) {
	var data struct {
		Columns   []syncColumn
		Shortcuts []shortcut
		Claims    []claim
		// Enter, if set, lists the calls that apply syncSettings after the shortcuts, and Leave those that undo them.
		Enter, Leave string
	}
	final := last == t.BeforeTriggers // no trigger changes the row after this one
	for _, c := range t.Columns {
		uuid, bigint := c.Names(shape)
		s := syncColumn{
			UUID: ident(uuid), Bigint: ident(bigint), Adds: c.Owns && !last, Owns: c.Owns, Legacy: c.Legacy, HasDefault: c.HasDefault,
			Blank: sqltext.Literal(expr.ZeroUUID), Spelling: expr.Spelling(c, "NEW."+ident(uuid)), FromMap: fromMap(c),
		}
		if !twoWay {
			s.Derived = ident(c.Twin(shape))
		}
		if c.Blank {
			s.IsBlank = expr.IsBlank(c, "NEW."+s.UUID)
		}
		if c.Kind == model.TextKind {
			s.Blank, s.Cast = "''", "::text"
			if s.Derived == s.UUID {
				s.Agrees = agrees(c, s)
			}
			if c.Owns && final {
				s.Respell = respellSetting
			}
		}
		data.Columns = append(data.Columns, s)
	}
	if !last {
		data.Shortcuts = shortcuts(expr.Bits(p.Bits), t, shape, twoWay)
	}
	if final {
		data.Claims = claims(t, shape)
	}
	signature := SyncName(t, last) + " RETURNS trigger"
	var saves, sets, resets []string
	for i, s := range syncSettings {
		saves = append(saves, fmt.Sprintf("pg_catalog.current_setting('%s')", s.Name))
		sets = append(sets, fmt.Sprintf("pg_catalog.set_config('%s', '%s', true)", s.Name, s.Value))
		resets = append(resets, fmt.Sprintf("set_config('%s', snowkey_saved[%d], true)", s.Name, i+1))
	}
	key := t.Key()
	if last || slices.ContainsFunc(data.Claims, func(c claim) bool { return !c.HasKey || !key.Owns }) {
		body, err := sqltext.Render(templates, "sync", data)
		return []string{function(signature, syncClauses(), body)}, err
	}
	// A shortcut is all that a usual insert needs here, and SET clauses would be a good part of its cost.
	data.Enter, data.Leave = strings.Join(slices.Concat(saves, sets), ", "), strings.Join(resets, ", ")
	body, err := sqltext.Render(templates, "sync", data)
	return []string{
		function(signature, "SECURITY DEFINER", body),
		doBlock(fmt.Sprintf("BEGIN IF pg_relation_size('snowkey.map') < %d THEN ALTER FUNCTION %s SET enable_seqscan = off SET jit = off; END IF; END", largeMapBytes, SyncName(t, last))),
	}, err
}

func agrees(c *model.Column, s syncColumn) string {
	id := findID(c, "NEW."+s.UUID)
	if c.Blank {
		id = fmt.Sprintf("CASE WHEN %s THEN 0 ELSE %s END", s.IsBlank, id)
	}
	return fmt.Sprintf("(NEW.%s = %s)", s.Bigint, id)
}

// syncTrigger makes one of our triggers, which fire for replicated writes too.
func syncTrigger(t *model.Table, last bool, events, when string) []string {
	name := model.FirstTrigger
	if last {
		name = model.LastTrigger
	}
	return []string{
		fmt.Sprintf("CREATE OR REPLACE TRIGGER %s BEFORE %s ON %s FOR EACH ROW %sEXECUTE FUNCTION %s", ident(name), events, t.SQL(), when, SyncName(t, last)),
		"ALTER TABLE " + t.SQL() + " ENABLE ALWAYS TRIGGER " + ident(name),
	}
}

// Drop returns the statements that take a table's triggers and their functions away.
func Drop(t *model.Table) []string {
	return []string{
		"DROP TRIGGER IF EXISTS " + ident(model.FirstTrigger) + " ON " + t.SQL(),
		"DROP TRIGGER IF EXISTS " + ident(model.LastTrigger) + " ON " + t.SQL(),
		"DROP TRIGGER IF EXISTS " + ident(spellingTriggerName) + " ON " + t.SQL(),
		"DROP FUNCTION IF EXISTS " + SyncName(t, false) + ", " + SyncName(t, true) + ", " + spellingFunction(t),
	}
}
