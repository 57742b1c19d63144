package script

import (
	"fmt"
	"strings"
)

// An original and its twin each have an AUTO_INCREMENT counter. If both applications inserted at once they
// could draw the same number, and an upsert would then take the other's row for its own. Odd and even numbers
// are no cure: GORM and ent count on the numbers of a batch being consecutive, and link the wrong rows otherwise.
//
// So the two applications take turns. Before it draws a number, the old one shares the lock on every row of a
// small table, and the new one takes the lock on one of those rows. Each mirrored row moves the other counter.

// TurnsTable is the name of that table, in the twins' database.
const TurnsTable = "snowkey_turns"

// Turns returns its full name.
func (w *Writer) Turns() string { return w.Beside(TurnsTable) }

// Lanes returns the number of its rows. Two connections of the new application seldom get the same one.
func (*Writer) Lanes() int { return 64 }

func (w *Writer) createTurns() []string {
	lanes := make([]string, w.Lanes())
	for i := range lanes {
		lanes[i] = fmt.Sprint("(", i, ")")
	}
	return []string{
		"CREATE TABLE " + w.Turns() + " (lane int NOT NULL PRIMARY KEY) ENGINE=InnoDB",
		"INSERT INTO " + w.Turns() + " VALUES " + strings.Join(lanes, ", "),
	}
}
