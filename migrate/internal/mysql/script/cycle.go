package script

import (
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
)

// The tables of a cycle cannot be copied parents first, so their twins get the cycle's foreign keys only after
// the copy. They miss cascades until then, and keep stale rows until they have been repaired. A stale row must
// never make a write of the application fail, whichever table that is on. So a key that could refuse a write
// comes last of all, and during the repair an interim key does its cascades.

// InCycle reports whether the table refers to itself, directly or not.
func (t Table) InCycle() bool {
	return slices.ContainsFunc(t.ForeignKeys, func(key model.ForeignKey) bool { return key.Late })
}

func refuses(action string) bool { return action != "CASCADE" && action != "SET NULL" }

func canRefuse(key model.ForeignKey) bool { return refuses(key.OnDelete) || refuses(key.OnUpdate) }

// isPostponed reports whether the twin is made without a foreign key.
func (t Table) isPostponed(key model.ForeignKey) bool {
	return key.Late || t.InCycle() && canRefuse(key)
}

func (t Table) interimName(i int) string { return fmt.Sprintf("snowkey_%d_interim_%d", t.Serial, i+1) }

// AddInterimKeys returns the statement, if any, that makes a twin follow every cascade. It leaves out the keys that
// are present. Where the original has not refused a write, only stale rows can be in the way, so they may cascade too.
// A check or a generated column can forbid that for updates, which onUpdate must then turn off.
func (t Table) AddInterimKeys(present []string, onUpdate bool) []string {
	var changes []string
	for i, key := range t.ForeignKeys {
		if !t.isPostponed(key) || refuses(key.OnDelete) && refuses(key.OnUpdate) || slices.Contains(present, key.Name) {
			continue
		}
		if canRefuse(key) {
			key.Name = t.interimName(i)
		}
		if refuses(key.OnDelete) {
			key.OnDelete = "CASCADE"
		}
		if refuses(key.OnUpdate) && onUpdate {
			key.OnUpdate = "CASCADE"
		}
		if !slices.Contains(present, key.Name) {
			changes = append(changes, "ADD "+t.foreignKey(key))
		}
	}
	return alter(t.Twin, changes)
}

// AddLastKeys returns the statement, if any, that puts the keys that can refuse a write in place of the interim ones.
func (t Table) AddLastKeys(present []string) []string {
	var changes []string
	for i, key := range t.ForeignKeys {
		if !canRefuse(key) || slices.Contains(present, key.Name) {
			continue
		}
		if !refuses(key.OnDelete) || !refuses(key.OnUpdate) {
			changes = append(changes, "DROP FOREIGN KEY "+model.Ident(t.interimName(i)))
		}
		changes = append(changes, "ADD "+t.foreignKey(key))
	}
	return alter(t.Twin, changes)
}

// closeCycle returns the step that gives the twins of a cycle their foreign keys.
func closeCycle(group []Table) Step {
	var interim, last []string
	for _, t := range group {
		interim, last = append(interim, t.AddInterimKeys(nil, true)...), append(last, t.AddLastKeys(nil)...)
	}
	step := group[0].step("close", "add the foreign keys of the cycle through", Close, append(interim, last...)...)
	step.Tables = group
	return step
}
