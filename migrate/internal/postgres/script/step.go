// Package script turns a plan into SQL. It does no I/O.
package script

import (
	"cmp"
	"embed"
	"fmt"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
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
	// CatchUp is a transaction that gives way to writers.
	CatchUp
	// Backfill fills Table's bigint columns in batches.
	Backfill
	// Build makes Index concurrently.
	Build
	// Verify checks every row.
	Verify
	// Swap is a Brief step that first makes sure that the schema has not changed.
	Swap
	// Record stores the fingerprint of the schema.
	Record
)

// Step is a unit of work. A finished step's Name is stored, so names are part of the format.
type Step struct {
	Name   string
	Title  string
	Kind   Kind
	SQL    []string
	Views  []model.Name
	Tables []model.Name
	Table  *model.Table
	Index  model.Name
	// Advice says what to do if the server refuses the step, where running it again would not help.
	Advice string
}

// steps collects steps, and the first fault met in making their SQL.
type steps struct {
	list []Step
	err  error
}

func (s *steps) add(more ...Step) { s.list = append(s.list, more...) }

// sql passes statements on, and keeps the fault that came with them.
func (s *steps) sql(statements []string, err error) []string {
	s.err = cmp.Or(s.err, err)
	return statements
}

func (s *steps) result() ([]Step, error) {
	if s.err != nil {
		return nil, s.err
	}
	return s.list, nil
}

// The steps that decide what a rollback has to undo.
const (
	StepPublish = "publish"
	StepSwap    = "swap"
	StepRecord  = "record"
	StepUnswap  = "unswap"
)

// The verbs of the steps that give a table its second columns, and that take them away.
const (
	StepSync     = "sync"
	StepRestore  = "restore"
	StepFinalize = "finalize"
)

// TableStep returns the name of a step that is done for each table.
func TableStep(verb string, t *model.Table) string { return fmt.Sprint(verb, " ", t.Serial) }

//go:embed sql/*.sql
var files embed.FS

var templates = sqltext.ParseTemplates(files)

var ident = sqltext.Ident

func alter(table model.Name, format string, names ...string) string {
	quoted := make([]any, len(names))
	for i, name := range names {
		quoted[i] = ident(name)
	}
	return "ALTER TABLE " + table.SQL() + " " + fmt.Sprintf(format, quoted...)
}

func do(body string) string { return "DO " + sqltext.Dollar(" "+body+" ") }

// comment returns the statement that sets a comment, if there is one.
func comment(object, text string) []string {
	if text == "" {
		return nil
	}
	return []string{"COMMENT ON " + object + " IS " + sqltext.Literal(text)}
}

func on(name string, table model.Name) string { return ident(name) + " ON " + table.SQL() }

// AddConstraint returns the statement that adds a constraint.
func AddConstraint(table model.Name, name, def string) string {
	return alter(table, "ADD CONSTRAINT %s ", name) + def
}

// RenameColumn returns the statement that renames a column.
func RenameColumn(table model.Name, from, to string) string {
	return alter(table, "RENAME %s TO %s", from, to)
}

// CreateIndex returns the statement that makes an index from the part of its definition after USING.
func CreateIndex(table model.Name, name string, unique bool, how, tail string) string {
	kind := "INDEX "
	if unique {
		kind = "UNIQUE INDEX "
	}
	return "CREATE " + kind + how + on(name, table) + " USING" + tail
}

// CreatePolicy returns the statement that makes a policy for a shape.
func CreatePolicy(p *model.Policy, shape model.Shape) string {
	return "CREATE POLICY " + on(p.Name, p.On) + " " + p.DefFor(shape)
}

// Command is the steps of one command.
type Command struct {
	Name  string
	Steps []Step
}

// Commands returns the commands of a whole migration, in order.
func Commands(p *model.Plan) ([]Command, error) {
	start, err := Start(p)
	if err != nil {
		return nil, err
	}
	cutover, err := Cutover(p)
	return []Command{{"prepare", []Step{Prepare(p, nil)}}, {"start", start}, {"cutover", cutover}, {"finalize", Finalize(p)}}, err
}
