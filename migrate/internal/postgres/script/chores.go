package script

import (
	"hash/crc32"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// PostgreSQL does nothing concurrently to a partitioned table. But a statement on one takes over the
// indexes and the valid constraints that its partitions already have. So a step on such a table has
// chores, which ready one partition at a time, and then has nothing to build or scan under its locks.

// Chore is a Brief, Slow or Build step on one member of a family. It is not recorded: the catalogs show
// which chores are left.
type Chore struct {
	Step
	On model.Name
	// UnderLock does the same inside its step's transaction. Only a chore on a small table has it.
	UnderLock []string
}

// Fit returns the step with the SQL and the chores that suit its Families as they were last read.
func (step Step) Fit() (Step, error) {
	if step.writeSQL == nil {
		return step, nil
	}
	w := &writer{plan: step.plan}
	step.writeSQL(w)
	var err error
	step.SQL, err = w.Result()
	step.Chores = w.chores
	return step, err
}

// familiesOf returns the partitioned ones among the named tables.
func familiesOf(p *model.Plan, tables []model.Name) []*model.Table {
	var found []*model.Table
	for _, t := range p.Tables {
		if t.Partitioned && slices.Contains(tables, t.Name) {
			found = append(found, t)
		}
	}
	return found
}

func (w *writer) chore(m *model.Member, step Step, underLock ...string) {
	chore := Chore{Step: step, On: m.Name}
	if m.Small {
		chore.UnderLock = underLock
	}
	w.chores = append(w.chores, chore)
}

// buildAhead has a leaf given an index that is like x, but for its name and definition.
func (w *writer) buildAhead(leaf *model.Member, name string, x *model.Index, def string) {
	if built := leaf.Index(name); built != nil && built.Valid {
		return
	}
	on := &model.Table{Name: leaf.Name}
	create := CreateIndex(leaf.Name, name, x.Unique, "", inTablespace(def, x.Tablespace))
	w.chore(leaf, buildStep(on, name, x, def), dropIndex(on, name), create)
}

// constrainAhead has a leaf given a valid constraint. Adding it locks the other tables too.
func (w *writer) constrainAhead(leaf *model.Member, name, def string, others ...model.Name) {
	if leaf.Constraint(name) == nil {
		add := AddConstraint(leaf.Name, name, def+" NOT VALID")
		w.chore(leaf, Step{Tables: append([]model.Name{leaf.Name}, others...), SQL: []string{add}}, add)
	}
	w.validateAhead(leaf, name)
}

func (w *writer) validateAhead(leaf *model.Member, name string) {
	if k := leaf.Constraint(name); k == nil || !k.Valid {
		validate := alter(leaf.Name, "VALIDATE CONSTRAINT %s", name)
		w.chore(leaf, Step{Kind: Slow, SQL: []string{validate}}, validate)
	}
}

// interimOf is model.Interim for an object that has no serial number, since the plan does not list it.
func interimOf(name, kind, purpose string) string {
	return model.Interim(name, kind, checksum(name+"."+purpose))
}

func checksum(text string) int { return int(crc32.ChecksumIEEE([]byte(text)) >> 1) }

// interimKinds holds the word in the interim names of each shape's objects.
var interimKinds = map[model.Shape]string{model.UUID: "old", model.Bigint: "new"}
