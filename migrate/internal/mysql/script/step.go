package script

// Step is a unit of work, which is recorded when it is finished. DDL commits by itself, so a step may
// have been done in part or in whole before, and must be safe to do again.
type Step struct {
	// Name is stored, and so must not change. Title is for people.
	Name, Title string
	Kind        Kind
	// Tables are those that it works on.
	Tables []Table
	// SQL is run for the kinds Statements, Long and Together. For the others it only shows what they do.
	SQL []string
}

// Kind says how a step is run.
type Kind int

// The kinds.
const (
	// Statements are run one by one, and each may wait briefly for its locks.
	Statements Kind = iota
	// Long are statements that read a whole table.
	Long
	// Together are statements that are run under one lock.
	Together
	// PassThrough gives the new application a view of each table that has no twin.
	PassThrough
	// Seed gives the old rows their IDs.
	Seed
	// Settle waits for the transactions that are too old to use the twins.
	Settle
	// Count carries an AUTO_INCREMENT counter over.
	Count
	// Copy fills a twin.
	Copy
	// Close gives twins the foreign keys of their cycle, and does what those would have done meanwhile.
	Close
	// Verify compares the two shapes.
	Verify
	// Detach drops the foreign keys of the shape that is about to go.
	Detach
	// Drop drops an original.
	Drop
	// Move puts a twin in its original's place, and a view in the twin's.
	Move
	// Clear drops what is left of the twins' database.
	Clear
)

func (t Table) step(name, title string, kind Kind, sql ...string) Step {
	return Step{Name: name + " " + t.Name, Title: title + " " + t.Name, Kind: kind, Tables: []Table{t}, SQL: sql}
}
