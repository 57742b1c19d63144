package trigger

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// claim queues concurrent inserts of one key of a unique index. ON CONFLICT watches only one index
// of a pair, so the loser of a race would fail on the other.
//
// Any wait that the statement would not have had can become a deadlock. So only an absent key is
// claimed, of a row that no other index rules out, and an existing row is locked only for DO UPDATE,
// which is about to lock it anyway. Without that lock the row could be deleted, or be overlooked by
// ON CONFLICT while an update moves it.
// A key whose row in the map is fresh needs neither: that row makes others wait.
type claim struct {
	Hash     string // of the proposed key
	Proposed string // a FROM item, k, with the key; empty if the row is not in the index
	Stored   string // a FROM item with its WHERE: the stored row with k's key
	Locked   string // FROM items with their WHERE, which find that row for a lock
	HasKey   bool
	// Elsewhere tests whether another unique index holds the proposed row.
	Elsewhere string
	Into      string // a regular expression, as a literal, that finds an insert into the table
	Setting   string // keeps whether the statement is a DO UPDATE
}

// Gates is how many of a transaction's claims first queue at a gate: an advisory lock, which the
// loser of a race gives up again. A claim itself lasts to the transaction's end, or would cost a
// subtransaction ID. Gates are few because the server's table of locks is small.
func (claim) Gates() int { return 16 }

// claims returns the claims of a table's migrating unique indexes.
func claims(t *model.Table, shape model.Shape) []claim {
	var all []claim
	var found []string
	for _, x := range slices.Concat(t.Indexes, t.OtherUniques) {
		if !x.Claim {
			continue
		}
		c := newClaim(t, x, shape, "NEW")
		test := "EXISTS (SELECT FROM " + c.Proposed + ", " + c.Stored + ")"
		if c.HasKey {
			test = "snowkey_fresh IS NOT TRUE AND " + test
		}
		if found = append(found, test); x.Uses != nil {
			all = append(all, c)
		}
	}
	for i := range all {
		all[i].Elsewhere = strings.Join(slices.Delete(slices.Clone(found), i, i+1), " OR ")
	}
	return all
}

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
	var keys, values []string
	indexed, equal := []string{predicate}, []string{predicate}
	for i, key := range x.Keys {
		name := fmt.Sprint("snowkey_k", i)
		hashed := name
		if shape == model.Bigint && slices.ContainsFunc(x.Uses, func(c string) bool { return key == c || key == ident(c) }) {
			hashed += "::text" // a bigint is folded to 32 bits first, where IDs often collide
		}
		value := fit(key)
		if x.Predicate != "" { // outside the index, an expression may fail
			value = "CASE WHEN " + predicate + " THEN " + value + " END"
		}
		keys, values = append(keys, hashed), append(values, value+" AS "+name)
		same := fit(key) + " " + x.Equals[i] + " " + name
		if x.NullsEqual {
			same = fmt.Sprintf("(%s OR %s IS NULL AND %s IS NULL)", same, fit(key), name)
		} else {
			indexed = append(indexed, value+" IS NOT NULL")
		}
		equal = append(equal, same)
	}
	key := t.Key()
	c := claim{
		Hash:     fmt.Sprintf("hash_record_extended(ROW(%s), %d)", strings.Join(keys, ", "), x.Serial),
		Proposed: fmt.Sprintf("(SELECT %s FROM (SELECT %s.*) proposed WHERE %s) k", strings.Join(values, ", "), row, strings.Join(indexed, " AND ")),
		Stored:   t.SQL() + " stored WHERE " + strings.Join(equal, " AND "),
		HasKey:   key != nil && slices.Contains(x.Columns, key.Name),
		Into:     sqltext.Literal(`into[[:space:]]+([^[:space:]]+[.])?"?` + regexp.QuoteMeta(t.Rel) + `"?[[:space:](]`),
		Setting:  fmt.Sprint("snowkey.updates_", x.Serial),
	}
	c.Locked = c.Proposed + ", " + c.Stored
	if x.Predicate != "" && x.HasExpressions() {
		// After a wait, PostgreSQL tests the row's new version, which may have left the index.
		c.Locked = t.SQL() + " stored WHERE stored.ctid = (SELECT stored.ctid FROM " + c.Locked + " LIMIT 1)"
	}
	return c
}

// ClaimProbe returns statements that fail if an index's keys cannot be hashed or compared in a claim.
func ClaimProbe(t *model.Table, x *model.Index) string {
	row := "(NULL::" + t.SQL() + ")"
	c := newClaim(t, x, model.Bigint, row)
	return fmt.Sprintf("SELECT FROM %s, %s; SELECT hash_record_extended(ROW(%s), 0) FROM (SELECT %s.*) proposed",
		c.Proposed, c.Stored, sqltext.Uncast(strings.Join(x.Keys, ", "), x.Uses), row)
}
