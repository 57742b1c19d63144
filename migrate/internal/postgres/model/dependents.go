package model

// Definitions are as PostgreSQL prints them with only pg_catalog on the search path. A Def fits the
// UUID columns, and a NewDef the bigint columns under the same names. Uses lists the migrating
// columns that an object mentions.

// Dependents are the objects that a swap drops and makes again.
type Dependents struct {
	ForeignKeys []*ForeignKey
	Views       []*View // each after those that it reads
	Policies    []*Policy
	Statistics  []*Statistic
}

// TableDependents are the objects that belong to one migrating table.
type TableDependents struct {
	Indexes  []*Index
	Checks   []*Check
	Triggers []*Trigger
}

// Object holds what all dependents have.
type Object struct {
	On      Name // the table, or for a view the view itself
	Name    string
	Def     string
	NewDef  string
	Uses    []string
	Comment string
}

// Index is an index, with the constraint that it backs. Its definitions start after USING.
type Index struct {
	Object
	Serial int
	// TwinDef fits the bigint columns under their interim names.
	TwinDef    string
	Unique     bool
	Primary    bool
	Constraint bool
	Deferral   string
	Keys       []string // columns and expressions, as SQL
	Equals     []string // for each key, the SQL that compares it as the index does
	Columns    []string
	Predicate  string
	NullsEqual bool
	// Claim is set if the sync trigger can queue concurrent inserts of one key.
	Claim             bool
	Tablespace        string
	Clustered         bool
	ReplicaIdentity   bool
	ConstraintComment string
}

// HasExpressions reports whether any key is not a plain column.
func (x *Index) HasExpressions() bool { return len(x.Columns) < len(x.Keys) }

// Check is a CHECK constraint. Its definitions leave out NOT VALID.
type Check struct {
	Object
	Serial  int
	TwinDef string
	Valid   bool
}

// Trigger is a user's trigger that an UPDATE fires or that reads a migrating column.
type Trigger struct {
	Object
	Enabled  string // as in pg_trigger
	UpdateOf []string
}

// ForeignKey is a foreign key with a migrating column. Its definition leaves out NOT VALID.
type ForeignKey struct {
	Object
	Columns       []string
	Parent        Name
	ParentColumns []string
	Valid         bool
}

// View is a view or materialised view that reads a migrating column, perhaps through others.
type View struct {
	Object
	Materialized bool
	Columns      []ViewColumn
	// Parts are the statements that make its indexes, triggers and defaults.
	Parts []string
	ViewExtras
}

// ViewExtras are the facts about a view that a swap reads afresh, since they cannot make it fail.
type ViewExtras struct {
	Owner     string
	Storage   string // the clauses between its name and AS
	Populated bool
	Grants    []Grant
	Notes     []string // statements that restore comments and the like
}

// ViewColumn is an output column with its type on UUID keys and on bigint keys.
type ViewColumn struct {
	Name    string
	Type    string
	NewType string
}

// Policy is a row-level security policy. Its definition starts after the table's name.
type Policy struct{ Object }

// Statistic is an extended statistics object.
type Statistic struct {
	Object
	Schema string
	Owner  string
	Target int
}

// DefFor returns the definition that fits the shape.
func (o *Object) DefFor(shape Shape) string {
	if shape == Bigint {
		return o.NewDef
	}
	return o.Def
}
