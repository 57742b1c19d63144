package migrate_test

import "fmt"

// takeTurns is inBothShapes on one database, which must have started. It leaves that cut over. Each
// turn has its own new keys, and ends with the statements in tidy.
func (db *database) takeTurns(tidy string, turn func(app, other shape)) {
	db.t.Helper()
	turns := 0
	newUUID := func(n int) string { return fmt.Sprintf("md5('%d.%d')::uuid", turns, n) }
	newID := func(n int) string { return fmt.Sprint(1<<50 + turns<<32 + n<<22) }
	oldApp, newApp := shape{db.app(oldPath), oldPath, newUUID}, shape{db.app(newPath), newPath, newID}
	take := func(app, other shape) {
		turns++
		db.t.Logf("turn %d, on %s", turns, app.path)
		turn(app, other)
		db.do(verify)
		app.exec(tidy)
	}
	take(oldApp, newApp)
	take(newApp, oldApp)
	db.do(cutover)
	take(oldApp, newApp)
	take(newApp, oldApp)
}
