// Package script turns a plan into the steps of each command, with their SQL. It does no I/O.
// The folder testdata shows all of that SQL for a few schemas.
package script

import (
	"cmp"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Kind says how a step is run.
type Kind int

// The kinds of step.
const (
	// Brief is one transaction that takes exclusive locks on Views and then Tables.
	Brief Kind = iota
	// Slow is one transaction that may take long, and blocks no reader or writer of a table.
	Slow
	// Seed fills the map, and waits until every transaction can see it.
	Seed
	// CatchUp is a series of transactions that give way to writers.
	CatchUp
	// Backfill fills Table's bigint columns in batches.
	Backfill
	// Build makes Index concurrently.
	Build
	// Verify checks every row.
	Verify
	// Swap is a Brief step that gives Parts the shape To, once it is sure that they have not changed.
	Swap
	// Record stores the fingerprint of the schema.
	Record
	// Inspect makes sure that nothing of the user's depends on the bigint columns, which are about to go.
	Inspect
)

// Step is a unit of work. A finished step's Name is stored, so names are part of the format.
type Step struct {
	// Name is empty for a Swap, which is stored under the names of its parts.
	Name  string
	Title string
	Kind  Kind
	SQL   []string
	// Advice says what to do if the server refuses the step, where running it again would not help.
	Advice string
	// Slots is about how many of the server's lock slots it needs, if that grows with the schema.
	Slots int

	Views, Tables []model.Name
	Table         *model.Table
	Index         model.Name
	// Stricter is set for an index that is stricter than the user's, until its table has been tightened.
	Stricter bool
	Parts    model.Piece
	To       model.Shape

	// Families lists the partitioned tables that it alters. If there are any, it is run as Fit returns it.
	Families []*model.Table
	Chores   []Chore
	plan     *model.Plan
	writeSQL func(*writer)
}

// The steps that other steps ask about.
const (
	StepPrepare = "prepare"
	StepPublish = "publish"
	StepRecord  = "record"
	StepTidy    = "tidy"
)

// The verbs of the steps that give a table its twins and their constraints, and that take them away.
const (
	StepSync     = "sync"
	StepValidate = "validate"
	StepTighten  = "tighten"
	StepRestore  = "restore"
	StepFinalize = "finalize"
)

// TableStep returns the name of a step that is done for each table.
func TableStep(verb string, t *model.Table) string { return fmt.Sprint(verb, " ", t.Serial) }

func briefStep(verb, title string, t *model.Table) Step {
	return Step{
		Name: TableStep(verb, t), Title: title + " " + t.String(),
		Tables: []model.Name{t.Name}, Slots: slotsToAlterPartition * len(t.Partitions),
	}
}

func slowStep(verb, title string, t *model.Table) Step {
	return Step{Name: TableStep(verb, t), Title: title + " " + t.String(), Kind: Slow}
}

// steps collects a command's steps, and the first fault met in making their SQL.
type steps struct {
	plan *model.Plan
	list []Step
	err  error
}

func (s *steps) add(step Step) { s.list = append(s.list, step) }

// write adds a step, with the statements that writeSQL writes.
func (s *steps) write(step Step, writeSQL func(*writer)) {
	step.plan, step.writeSQL = s.plan, writeSQL
	step.Families = append(step.Families, familiesOf(s.plan, step.Tables)...)
	step, err := step.Fit()
	s.err = cmp.Or(s.err, err)
	s.add(step)
}

func (s *steps) result() ([]Step, error) {
	if s.err != nil {
		return nil, s.err
	}
	return s.list, nil
}
