package mysqlmigrate_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func TestTheApplicationsTakeTurnsAtACounter(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.do(start)
	const insert = "INSERT INTO events (name) VALUES ('x')"
	old, otherOld, app, otherApp := db.oldApp(), db.oldApp().impatient(), db.newApp().impatient(), db.newApp()
	for otherApp.text("SELECT CONNECTION_ID() % 64") == app.text("SELECT CONNECTION_ID() % 64") {
		otherApp = db.newApp()
	}
	old.exec("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED; BEGIN; " + insert)
	otherOld.exec(insert)
	app.refused(insert, "Lock wait timeout")
	old.exec("COMMIT")

	otherApp.exec("BEGIN; " + insert)
	app.exec(insert)
	otherOld.refused(insert, "Lock wait timeout")
	otherApp.exec("COMMIT")
	db.bothShapesAgree()
}

// GORM and ent work out the numbers of a batch from its first one, and save associations with an upsert.
func TestBatchesGetConsecutiveNumbersAndLoseNoRow(t *testing.T) {
	t.Parallel()
	const batches, size = 30, 8
	db := newShop(t, "DELETE FROM events WHERE subject IS NULL")
	db.do(start)
	var running sync.WaitGroup
	for w, c := range []*client{db.oldApp(), db.oldApp(), db.newApp(), db.newApp()} {
		running.Go(func() {
			for batch := range batches {
				// Each name ends in the row's place in its batch.
				rows := make([]string, size)
				for i := range rows {
					rows[i] = fmt.Sprintf("('%d.%d:%d')", w, batch, i)
				}
				err := c.try("INSERT INTO events (name) VALUES " + strings.Join(rows, ", ") + " ON DUPLICATE KEY UPDATE n = n;" +
					"SET @wrong = COALESCE(@wrong, 0) + (SELECT COUNT(*) FROM events " +
					fmt.Sprintf("WHERE name LIKE '%d.%d:%%' AND n <> LAST_INSERT_ID() + RIGHT(name, 1))", w, batch))
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
		defer c.want("SELECT @wrong + 0", "0")
	}
	running.Wait()
	db.want("SELECT COUNT(*) FROM events WHERE name LIKE '%:%'", fmt.Sprint(4*batches*size))
	db.bothShapesAgree()
}

func TestATwinDoesNotGiveOutTheNumbersOfDeletedRows(t *testing.T) {
	t.Parallel()
	db := newShop(t)
	db.doWith(db.at("add the triggers of events", func() {
		db.exec("INSERT INTO events (n, name) VALUES (50, 'sent'); DELETE FROM events WHERE n = 50")
	}), start)
	app := db.newApp()
	app.exec("INSERT INTO events (name) VALUES ('next')")
	app.want("SELECT LAST_INSERT_ID()", "51")
}
