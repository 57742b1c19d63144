package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/model"
	"github.com/snowkey-go/snowkey/migrate/internal/mysql/state"
)

// Start returns the steps that build the twins. Their database gets the given options.
func (w *Writer) Start(databaseOptions string) ([]Step, error) {
	leases, err := lease.Schema("mysql")
	if err != nil {
		return nil, err
	}
	// The lease tables are made here, where they outlive the twins' database, and get views like any other table.
	create := slices.Concat(strings.Split(strings.TrimSuffix(leases, ";\n"), ";\n\n"), w.createMap(),
		[]string{"CREATE DATABASE IF NOT EXISTS " + model.Ident(w.BigintDatabase()) + databaseOptions})
	steps := []Step{
		{Name: "create", Title: "create the map and the database " + w.BigintDatabase(), SQL: create},
		{Name: "views", Title: "publish views of the tables that do not change", Kind: PassThrough},
		{Name: "shared", Title: "create what the triggers share", SQL: w.createShared()},
	}
	tables := w.tables(w.Plan.Tables)
	for _, t := range tables {
		sql := slices.Concat(t.createTwin(), t.addConstraints(), t.twinTriggers())
		steps = append(steps, t.step("twin", "create the twin of", Statements, sql...))
	}
	steps = append(steps,
		Step{Name: "seed", Title: "give the old rows their IDs", Kind: Seed, SQL: []string{w.UnpairedKeys()}},
		Step{Name: "settle", Title: "wait for older transactions", Kind: Settle})
	for _, group := range w.Plan.Groups() {
		steps = append(steps, copyGroup(w.tables(group))...)
	}
	return append(steps, Step{Name: "verify", Title: "verify", Kind: Verify, Tables: tables}), w.err
}

// copyGroup returns the steps that fill some twins, whose parents outside the group are complete.
func copyGroup(group []Table) []Step {
	var steps []Step
	for _, t := range group {
		// Without the trigger for inserts, the first two are harmless: they only mirror rows that the copy would.
		sql := append(t.lockOriginal(), t.originalTriggers()...)
		steps = append(steps, t.step("triggers", "add the triggers of", Together, sql...))
		if t.Counter() != nil {
			steps = append(steps, t.step("count", "carry over the counter of", Count))
		}
	}
	for _, t := range group {
		steps = append(steps, t.step("copy", "copy", Copy, t.queueMissing(), t.copyQueued("first", "last")))
	}
	if group[0].InCycle() {
		steps = append(steps, closeCycle(group))
	}
	return steps
}

// lockOriginal returns the statements that wait until every write that no trigger saw has ended.
func (t Table) lockOriginal() []string {
	lock := "LOCK TABLES " + t.Original + " WRITE"
	if !t.MariaDB {
		return []string{lock}
	}
	// A prepared XA transaction with no session holds only InnoDB's locks, which autocommit would not wait for.
	return []string{"SET autocommit = 0", lock}
}

// createMap gives the map a new version even if it exists, since a purge that was stopped may have emptied it.
func (w *Writer) createMap() []string {
	return []string{
		"CREATE TABLE IF NOT EXISTS " + w.ByUUID() +
			" (uuid binary(16) NOT NULL PRIMARY KEY, id bigint NOT NULL) ENGINE=InnoDB",
		"CREATE TABLE IF NOT EXISTS " + w.ByID() +
			" (id bigint NOT NULL PRIMARY KEY, uuid binary(16) NOT NULL, spelling varbinary(36)) ENGINE=InnoDB",
		state.NewMapSQL,
	}
}

// View returns the statement that shows one of the application's tables in the twins' database.
func (w *Writer) View(name, columns, table string) string {
	return fmt.Sprintf("CREATE OR REPLACE SQL SECURITY INVOKER VIEW %s AS SELECT %s FROM %s",
		w.Beside(name), columns, w.Own(table))
}

// SetCounter returns the statement that keeps a twin from using the numbers of deleted rows again.
func (t Table) SetCounter(next uint64) string {
	return fmt.Sprintf("ALTER TABLE %s AUTO_INCREMENT = %d", t.Twin, next)
}
