package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/model"
	"github.com/snowkey-go/snowkey/migrate/internal/sqltext"
)

// A plan cached while the map was small must not go on scanning it as it grows.
const syncAttributes = definer + " SET enable_seqscan = off SET jit = off"

type syncColumn struct {
	UUID, Bigint string
	// Derived is the column that is always computed from the other, or empty if either may lead.
	Derived                  string
	Adds, Legacy, HasDefault bool
	IsBlank, Blank           string
	Spelling, Cast, FromMap  string
}

type claim struct {
	Hash, From string
	HasKey     bool
}

func syncName(t *model.Table, last bool) string {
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
		Columns []syncColumn
		Claims  []claim
	}
	for _, c := range t.Columns {
		uuid, bigint := c.Pair(shape)
		s := syncColumn{
			UUID: ident(uuid), Bigint: ident(bigint), Adds: c.Owns && !last, Legacy: c.Legacy, HasDefault: c.HasDefault,
			Blank: sqltext.Literal(ZeroUUID), Spelling: spelling(c, "NEW."+ident(uuid)), FromMap: "m.uuid",
		}
		if !twoWay {
			s.Derived = ident(shadow(c, shape))
		}
		if c.Blank {
			s.IsBlank = IsBlank(c, "NEW."+s.UUID)
		}
		if c.IsText() {
			s.Blank, s.Cast, s.FromMap = "''", "::text", "coalesce(m.spelling, m.uuid::text)"
		}
		data.Columns = append(data.Columns, s)
	}
	for _, x := range t.Indexes {
		if x.Claim && last == t.BeforeTriggers {
			data.Claims = append(data.Claims, newClaim(t, x, shape, "NEW"))
		}
	}
	return function(syncName(t, last)+" RETURNS trigger", syncAttributes, render("sync", data))
}

// shadow returns the name of the column of a pair that does not bear the original name.
func shadow(c *model.Column, shape model.Shape) string {
	if shape == model.Bigint {
		return c.Parked()
	}
	return c.Twin()
}

// newClaim queues concurrent inserts of one new key. ON CONFLICT watches only one index of a pair,
// so the loser of a race would fail on the other. A key that exists is not claimed, which keeps
// DO NOTHING free of locks, and neither is one whose fresh row in the map already makes others wait.
func newClaim(t *model.Table, x *model.Index, shape model.Shape, row string) claim {
	fit := func(sql string) string {
		if shape == model.Bigint {
			sql = sqltext.Uncast(sql, x.Uses)
		}
		return "(" + sql + ")"
	}
	predicate := "true"
	if x.Predicate != "" {
		predicate = fit(x.Predicate)
	}
	var keys, values, set, equal []string
	for i, key := range x.Keys {
		name := fmt.Sprint("snowkey_k", i)
		keys, values = append(keys, name), append(values, fit(key)+" AS "+name)
		if x.NullsEqual {
			equal = append(equal, fmt.Sprintf("(%[1]s = %[2]s OR %[1]s IS NULL AND %[2]s IS NULL)", fit(key), name))
			continue
		}
		set, equal = append(set, name+" IS NOT NULL AND "), append(equal, fit(key)+" = "+name)
	}
	key := t.Key()
	return claim{
		Hash: fmt.Sprintf("hash_record_extended(ROW(%s), %d)", strings.Join(keys, ", "), x.Serial),
		From: fmt.Sprintf("FROM (SELECT %s FROM (SELECT %s.*) proposed WHERE %s) k\n        WHERE %sNOT EXISTS (SELECT FROM %s stored WHERE %s AND %[3]s)",
			strings.Join(values, ", "), row, predicate, strings.Join(set, ""), t.SQL(), strings.Join(equal, " AND ")),
		HasKey: key != nil && slices.Contains(x.Columns, key.Name),
	}
}

// ClaimProbe returns statements that fail if an index's keys cannot be hashed or compared in a claim.
func ClaimProbe(t *model.Table, x *model.Index) string {
	row := "(NULL::" + t.SQL() + ")"
	c := newClaim(t, x, model.Bigint, row)
	return fmt.Sprintf("SELECT %s %s; SELECT hash_record_extended(ROW(%s), 0) FROM (SELECT %s.*) proposed",
		c.Hash, c.From, sqltext.Uncast(strings.Join(x.Keys, ", "), x.Uses), row)
}

// syncTrigger makes one of our triggers, which fire for replicated writes too.
func syncTrigger(t *model.Table, last bool, events, when string) []string {
	name := model.FirstTrigger
	if last {
		name = model.LastTrigger
	}
	return []string{
		fmt.Sprintf("CREATE OR REPLACE TRIGGER %s BEFORE %s ON %s FOR EACH ROW %sEXECUTE FUNCTION %s", ident(name), events, t.SQL(), when, syncName(t, last)),
		alter(t.Name, "ENABLE ALWAYS TRIGGER %s", name),
	}
}

func dropSync(t *model.Table) []string {
	return []string{
		"DROP TRIGGER IF EXISTS " + on(model.FirstTrigger, t.Name),
		"DROP TRIGGER IF EXISTS " + on(model.LastTrigger, t.Name),
		"DROP FUNCTION IF EXISTS " + syncName(t, false) + ", " + syncName(t, true),
	}
}
