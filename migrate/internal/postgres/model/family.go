package model

import "slices"

// Family is a partitioned table, its partitions at any depth, and the tables that have been detached
// from it during the migration. Each member comes after its parent. Applications change a family all
// the time, so it is never stored: a step reads it afresh.
type Family []*Member

// Member is one table of a Family.
type Member struct {
	Name
	// Parent is nil for the partitioned table itself, and for a detached one.
	Parent     *Member
	Partitions []*Member
	// Leaf is set if it holds rows, and Small if those take no time to read.
	Leaf, Small bool
	// Detaching is set while a DETACH CONCURRENTLY of it is unfinished.
	Detaching bool
	// Attachment is a number that lasts for as long as the sync triggers see its writes. It is zero if they do not.
	Attachment uint32
	Shape      Shape
	// Columns holds the migrating columns and their twins, by their present names.
	Columns     map[string]MemberColumn
	Indexes     []*MemberIndex
	Constraints []*MemberConstraint
}

// MemberColumn is a column of a Member.
type MemberColumn struct {
	NotNull bool
	// NotNullName is the name that PostgreSQL 18 gives the NOT NULL constraint.
	NotNullName string
	Comment     string
}

// MemberIndex is an index of a Member. Of its definitions, only a topmost index has Def.
type MemberIndex struct {
	Index
	// Top is the topmost index that it is attached to, or else the index itself.
	Top   *MemberIndex
	Valid bool
	// Labels are the names that its columns had when it was made.
	Labels []string
}

// MemberConstraint is a check or a foreign key of a Member.
type MemberConstraint struct {
	Name string
	// Top is the topmost foreign key that it is a copy of, or else the constraint itself.
	Top   *MemberConstraint
	Valid bool
	// Parent and Columns are set for a foreign key.
	Parent  Name
	Columns []string
}

// Tops returns the members that a statement on no other reaches.
func (f Family) Tops() Family { return Filter(f, func(m *Member) bool { return m.Parent == nil }) }

// Leaves returns the members that hold rows.
func (f Family) Leaves() Family { return Filter(f, func(m *Member) bool { return m.Leaf }) }

// Tree returns the member and its partitions at any depth, each after its parent.
func (m *Member) Tree() Family {
	tree := Family{m}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, tree[i].Partitions...)
	}
	return tree
}

// ColumnOf returns the name under which the member has a column's keys of the given shape.
func (m *Member) ColumnOf(c *Column, shape Shape) string {
	if shape == m.Shape {
		return c.Name
	}
	return c.Twin(m.Shape)
}

// Index returns the member's index of that name, or nil.
func (m *Member) Index(name string) *MemberIndex {
	return first(m.Indexes, func(x *MemberIndex) bool { return x.Name == name })
}

// IndexUnder returns the member's index that is attached to top, or is top itself; or nil.
func (m *Member) IndexUnder(top *MemberIndex) *MemberIndex {
	return first(m.Indexes, func(x *MemberIndex) bool { return x.Top == top })
}

// Constraint returns the member's check or foreign key of that name, or nil.
func (m *Member) Constraint(name string) *MemberConstraint {
	return first(m.Constraints, func(k *MemberConstraint) bool { return k.Name == name })
}

// ConstraintUnder returns the member's copy of the foreign key top, or top itself; or nil.
func (m *Member) ConstraintUnder(top *MemberConstraint) *MemberConstraint {
	return first(m.Constraints, func(k *MemberConstraint) bool { return k.Top == top })
}

// Detached returns the tables that have left the partitioned table, without their own partitions.
func (t *Table) Detached() Family {
	return Filter(t.Family.Tops(), func(m *Member) bool { return m.Name != t.Name })
}

// As returns a table that is like t, under the name of a member of its family.
func (t *Table) As(m *Member) *Table {
	like := *t
	like.Name = m.Name
	return &like
}

// PartitionedTables returns those of the plan's tables that have a Family.
func (p *Plan) PartitionedTables() []*Table {
	return Filter(p.Tables, func(t *Table) bool { return t.Partitioned })
}

// DetachedNames returns the names of the detached tables in the families as they were last read.
func (p *Plan) DetachedNames() []Name {
	var names []Name
	for _, t := range p.Tables {
		for _, m := range t.Detached() {
			names = append(names, m.Name)
		}
	}
	return names
}

// RestsOnPrimaryKey reports whether a foreign key refers to the columns of a table's migrating primary key.
func (k *ForeignKey) RestsOnPrimaryKey(t *Table) bool {
	sorted := func(columns []string) []string { return slices.Sorted(slices.Values(columns)) }
	pk := t.PrimaryKey()
	return k.Parent == t.Name && pk != nil && slices.Equal(sorted(k.ParentColumns), sorted(pk.Columns))
}
