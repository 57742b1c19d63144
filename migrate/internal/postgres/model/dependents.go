package model

// Definitions are as PostgreSQL prints them with only pg_catalog on the search path. A Def fits the
// UUID columns, and a NewDef the bigint columns under the same names. Uses lists the migrating
// columns that an object mentions.

// Dependents are the objects that a swap drops and makes again.
type Dependents struct {
	ForeignKeys []*ForeignKey `json:"foreign_keys"`
	Views       []*View       `json:"views"` // each after those that it reads
	Policies    []*Policy     `json:"policies"`
	Statistics  []*Statistic  `json:"statistics"`
}

// TableDependents are the objects that belong to one migrating table.
type TableDependents struct {
	Indexes  []*Index   `json:"indexes"`
	Checks   []*Check   `json:"checks"`
	Triggers []*Trigger `json:"triggers"`
}

// Object holds what all dependents have.
type Object struct {
	On      Name     `json:"on"` // the table, or for a view the view itself
	Name    string   `json:"name"`
	Def     string   `json:"def"`
	NewDef  string   `json:"new_def"`
	Uses    []string `json:"uses"`
	Comment string   `json:"comment"`
}

// Index is an index, with the constraint that it backs. Its definitions start after USING.
type Index struct {
	Object
	Serial int `json:"serial"`
	// TwinDef fits the bigint columns under their interim names.
	TwinDef    string   `json:"twin_def"`
	Unique     bool     `json:"unique"`
	Primary    bool     `json:"primary"`
	Constraint bool     `json:"constraint"`
	Deferral   string   `json:"deferral"`
	Keys       []string `json:"keys"`   // columns and expressions, as SQL
	Equals     []string `json:"equals"` // for each key, the SQL that compares it as the index does
	Columns    []string `json:"columns"`
	Predicate  string   `json:"predicate"`
	NullsEqual bool     `json:"nulls_equal"`
	// Claim is set if the sync trigger can queue concurrent inserts of one key.
	Claim             bool   `json:"claim"`
	Tablespace        string `json:"tablespace"`
	Clustered         bool   `json:"clustered"`
	ReplicaIdentity   bool   `json:"replica_identity"`
	ConstraintComment string `json:"constraint_comment"`
}

// HasExpressions reports whether any key is not a plain column.
func (x *Index) HasExpressions() bool { return len(x.Columns) < len(x.Keys) }

// Check is a CHECK constraint. Its definitions leave out NOT VALID.
type Check struct {
	Object
	Serial  int    `json:"serial"`
	TwinDef string `json:"twin_def"`
	Valid   bool   `json:"valid"`
}

// Trigger is a user's trigger that an UPDATE fires or that reads a migrating column.
type Trigger struct {
	Object
	Enabled  string   `json:"enabled"` // as in pg_trigger
	UpdateOf []string `json:"update_of"`
}

// ForeignKey is a foreign key with a migrating column. Its definition leaves out NOT VALID.
type ForeignKey struct {
	Object
	Columns       []string `json:"columns"`
	Parent        Name     `json:"parent"`
	ParentColumns []string `json:"parent_columns"`
	Valid         bool     `json:"valid"`
}

// View is a view or materialised view that reads a migrating column, perhaps through others.
type View struct {
	Object
	Materialized bool         `json:"materialized"`
	Columns      []ViewColumn `json:"columns"`
	// Parts are the statements that make its indexes, triggers and defaults.
	Parts []string `json:"parts"`
	ViewExtras
}

// ViewExtras are the facts about a view that a swap reads afresh, since they cannot make it fail.
type ViewExtras struct {
	Owner     string   `json:"owner"`
	Storage   string   `json:"storage"` // the clauses between its name and AS
	Populated bool     `json:"populated"`
	Grants    []Grant  `json:"grants"`
	Notes     []string `json:"notes"` // statements that restore comments and the like
}

// ViewColumn is an output column with its type on UUID keys and on bigint keys.
type ViewColumn struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NewType string `json:"new_type"`
}

// Policy is a row-level security policy. Its definition starts after the table's name.
type Policy struct{ Object }

// Statistic is an extended statistics object.
type Statistic struct {
	Object
	Schema string `json:"schema"`
	Owner  string `json:"owner"`
	Target int    `json:"target"`
}

// DefFor returns the definition that fits the shape.
func (o *Object) DefFor(shape Shape) string {
	if shape == Bigint {
		return o.NewDef
	}
	return o.Def
}
