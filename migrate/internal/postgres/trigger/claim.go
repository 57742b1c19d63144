package trigger

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// claim is what sql/claim.sql needs to make concurrent inserts of one key of a unique index queue.
// ON CONFLICT watches the index or its twin but not both, so the loser of a race would otherwise
// fail on the one that it does not watch.
//
// Any wait that the statement would not have had can become a deadlock. So a key is claimed only if
// no row has it, and no other unique index turns the proposed row away. A row that has the key is
// locked only for DO UPDATE, which is about to lock it anyway. Without that lock the row could be
// deleted, or be overlooked by ON CONFLICT while an update moves it.
type claim struct {
	lookup
	// Others look the row up in the table's other unique indexes.
	Others []lookup
}

// lookup is what sql/lookup.sql needs to find a proposed row's key in a unique index.
type lookup struct {
	Table  model.Name
	Serial int
	// Row is the proposed row, and Predicate that of a partial index. Both are SQL.
	Row, Predicate string
	Keys           []indexKey
	NullsEqual     bool
	// HoldsKey is set if the index includes the table's own key. A write that has just added that
	// key to the map needs no claim, for its pair makes others wait.
	HoldsKey bool
	// MayFailOutside is set if an expression of the index may fail on a row that its predicate excludes.
	MayFailOutside bool
	// Partitioned is set if a ctid alone does not identify a row.
	Partitioned bool
}

// indexKey is a column or an expression of an index.
type indexKey struct {
	// SQL computes it, Equals compares it as the index does, and Alias names its proposed value.
	SQL, Equals, Alias string
	// IsID has it hashed as text. A bigint is first folded to 32 bits, in which IDs often collide.
	IsID bool
}

// TablePattern returns a regular expression for the table's name.
func (l lookup) TablePattern() string { return regexp.QuoteMeta(l.Table.Rel) }

// claims returns the claims of a table's migrating unique indexes.
func claims(t *model.Table, shape model.Shape) []claim {
	uniques := slices.Concat(t.Indexes, t.OtherUniques)
	var all []claim
	for _, x := range t.Indexes {
		if !x.Claim {
			continue
		}
		c := claim{lookup: newLookup(t, x, shape)}
		for _, other := range uniques {
			if other.Claim && other != x {
				c.Others = append(c.Others, newLookup(t, other, shape))
			}
		}
		all = append(all, c)
	}
	return all
}

// newLookup uses the columns under the original names, and so whichever of the index and its twin is on those.
func newLookup(t *model.Table, x *model.Index, shape model.Shape) lookup {
	inShape := func(sql string) string {
		if shape == model.Bigint {
			return sqltext.Uncast(sql, x.Uses)
		}
		return sql
	}
	key := t.Key()
	l := lookup{
		Table:          t.Name,
		Serial:         x.Serial,
		Row:            "NEW",
		Predicate:      inShape(x.Predicate),
		NullsEqual:     x.NullsEqual,
		HoldsKey:       key != nil && key.Owns && slices.Contains(x.Columns, key.Name),
		MayFailOutside: x.Predicate != "" && x.HasExpressions(),
		Partitioned:    t.Partitioned,
	}
	for i, sql := range x.Keys {
		migrates := slices.ContainsFunc(x.Uses, func(column string) bool {
			return sql == column || sql == sqltext.Ident(column)
		})
		l.Keys = append(l.Keys, indexKey{
			SQL:    inShape(sql),
			Equals: x.Equals[i],
			Alias:  fmt.Sprint("snowkey_k", i),
			IsID:   migrates && shape == model.Bigint,
		})
	}
	return l
}

// ClaimProbe returns statements that fail if a claim could not hash or compare an index's keys.
func ClaimProbe(t *model.Table, x *model.Index) (string, error) {
	l := newLookup(t, x, model.Bigint)
	l.Row = "(NULL::" + t.SQL() + ")"
	return sqltext.Render(templates, "claim_probe", l)
}
