package postgres

import (
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

// leavesSlots reports whether a step leaves half of the server's lock slots to the application, whose
// statements would fail if there were none.
func (s *session) leavesSlots(step script.Step) bool { return step.Slots <= s.conn.LockSlots/2 }

// checkSlots returns a blocker if any step needs more lock slots than the server has.
func (s *session) checkSlots(commands []command) []run.Finding {
	var largest script.Step
	for _, c := range commands {
		for _, step := range c.steps {
			if step.Slots > largest.Slots && !c.optional {
				largest = step
			}
		}
	}
	if largest.Slots <= s.conn.LockSlots {
		return nil
	}
	return []run.Finding{{
		Code:   "lock_slots",
		Object: fmt.Sprintf("the step %q", largest.Title),
		Problem: fmt.Sprintf("needs at least %d locks at once, and the server has room for %d",
			largest.Slots, s.conn.LockSlots),
		Fix: "Raise max_locks_per_transaction, which takes a restart, " +
			"or migrate fewer tables at a time with --tables.",
	}}
}
