package conformance_test

import (
	"context"
	"testing"
	"time"
)

// Each transaction stays open while the next one runs, so a wait would never end.
func TestChildrenOfOneParentDoNotWaitForEachOther(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		db := newDatabase(t, open, setup{schema: staff(), writerCount: 4, rows: 1})
		users := db.schema.tables[1]
		db.do(start)
		deploy(newShape, db.idle, db.writers[0], db.writers[1])
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		for _, w := range db.writers {
			tx := &transaction{writer: w, after: w.record}
			insert := insertOf(users, tx.newRow(users).with([]string{"manager_id"}, db.idle.record[users][0]["id"]))
			_, err := w.app.conn.ExecContext(ctx, "BEGIN")
			check(t, err)
			_, err = w.app.conn.ExecContext(ctx, db.bind(insert.sql), each(insert.args, w.app.argument)...)
			check(t, err)
		}
	})
}

// A cascade fires no trigger on MySQL, so the row that it moves keeps the legacy_uuid of its former key for a while.
func TestKeyThatACascadeFreedCanBeUsedAgain(t *testing.T) {
	onEachBackend(t, func(t *testing.T, open opener) {
		s := &schema{}
		users := s.add("users").withID(migrating)
		profiles := s.add("profiles").under("user", users, owned)
		db := newDatabase(t, open, setup{schema: s, rows: 1})
		w, user := db.idle, db.idle.record[users][0]
		db.do(start)
		for _, app := range []shape{oldShape, newShape} {
			deploy(app, w)
			tx := &transaction{writer: w, after: w.record.clone()}
			tx.rekey(users, user)
			user = touched(user.with([]string{"tag"}, w.newTag()))
			profile := touched(w.record[profiles][0].with([]string{"tag", "user_id"}, w.newTag(), user["id"]))
			tx.after.put(users, user.tag(), user)
			tx.after.put(profiles, profile.tag(), profile)
			tx.run(insertOf(users, user), insertOf(profiles, profile))
			check(t, w.commit(tx))
		}
		db.do(cutover, finalize)
		db.learn()
		db.checkRows(newShape)
	})
}
