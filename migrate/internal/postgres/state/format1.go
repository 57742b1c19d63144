package state

// These types are the plan as format 1 stores it in snowkey.migration.plan. They are frozen: users'
// databases hold this JSON. Package model says what each field means.

type plan1 struct {
	Choices     choices1            `json:"choices"`
	Bits        bits1               `json:"bits"`
	Tables      []table1            `json:"tables"`
	SchemaUsers map[string][]grant1 `json:"schema_users"`
	Settled     []string            `json:"settled"`
	OwnSchemas  []string            `json:"own_schemas"`
	ForeignKeys []foreignKey1       `json:"foreign_keys"`
	Views       []view1             `json:"views"`
	Policies    []object1           `json:"policies"`
	Statistics  []statistic1        `json:"statistics"`
	// Fingerprint has the keys that objectKey makes.
	Fingerprint map[string]string `json:"fingerprint"`
}

type choices1 struct {
	Layout      string   `json:"layout,omitempty"`
	Tables      []string `json:"tables,omitempty"`
	Skip        []string `json:"skip,omitempty"`
	Refs        []string `json:"refs,omitempty"`
	Keep        []string `json:"keep,omitempty"`
	CreatedAt   []string `json:"created_at,omitempty"`
	Accept      []string `json:"accept,omitempty"`
	CutoverSQL  string   `json:"cutover_sql,omitempty"`
	RollbackSQL string   `json:"rollback_sql,omitempty"`
}

type bits1 struct {
	Layout      string `json:"layout"`
	EpochMicros int64  `json:"epoch_micros"`
	TickNanos   int64  `json:"tick_nanos"`
	Time        field1 `json:"time"`
	Node        field1 `json:"node"`
	Seq         field1 `json:"seq"`
}

type field1 struct {
	Width int `json:"width"`
	Shift int `json:"shift"`
}

type name1 struct {
	Schema string `json:"schema"`
	Rel    string `json:"rel"`
}

type table1 struct {
	name1
	Serial         int        `json:"serial"`
	Owner          string     `json:"owner"`
	AllColumns     []string   `json:"all_columns"`
	Columns        []column1  `json:"columns"`
	Grants         []grant1   `json:"grants"`
	OwnerRights    bool       `json:"owner_rights"`
	TimeColumn     string     `json:"time_column"`
	TimeIsNumber   bool       `json:"time_is_number"`
	LegacyKey      string     `json:"legacy_key"`
	BeforeTriggers bool       `json:"before_triggers"`
	Rows           int64      `json:"rows"`
	OtherUniques   []index1   `json:"other_uniques"`
	Indexes        []index1   `json:"indexes"`
	Checks         []check1   `json:"checks"`
	Triggers       []trigger1 `json:"triggers"`
}

type column1 struct {
	Name        string   `json:"name"`
	Num         int      `json:"num"`
	Type        string   `json:"type"`
	Owns        bool     `json:"owns"`
	Legacy      bool     `json:"legacy"`
	Loose       bool     `json:"loose"`
	Blank       bool     `json:"blank"`
	NotNull     bool     `json:"not_null"`
	HasDefault  bool     `json:"has_default"`
	NotNullName string   `json:"not_null_name"`
	Comment     string   `json:"comment"`
	Grants      []grant1 `json:"grants"`
	Settings    []string `json:"settings"`
}

type grant1 struct {
	Role      string `json:"role"`
	Privilege string `json:"privilege"`
	Column    string `json:"column,omitempty"`
	Grantable bool   `json:"grantable"`
}

type object1 struct {
	On      name1    `json:"on"`
	Name    string   `json:"name"`
	Def     string   `json:"def"`
	NewDef  string   `json:"new_def"`
	Uses    []string `json:"uses"`
	Comment string   `json:"comment"`
}

type index1 struct {
	object1
	Serial            int      `json:"serial"`
	TwinDef           string   `json:"twin_def"`
	Unique            bool     `json:"unique"`
	Primary           bool     `json:"primary"`
	Constraint        bool     `json:"constraint"`
	Deferral          string   `json:"deferral"`
	Keys              []string `json:"keys"`
	Equals            []string `json:"equals"`
	Columns           []string `json:"columns"`
	Predicate         string   `json:"predicate"`
	NullsEqual        bool     `json:"nulls_equal"`
	Claim             bool     `json:"claim"`
	Tablespace        string   `json:"tablespace"`
	Clustered         bool     `json:"clustered"`
	ReplicaIdentity   bool     `json:"replica_identity"`
	ConstraintComment string   `json:"constraint_comment"`
}

type check1 struct {
	object1
	Serial  int    `json:"serial"`
	TwinDef string `json:"twin_def"`
	Valid   bool   `json:"valid"`
}

type trigger1 struct {
	object1
	Enabled  string   `json:"enabled"`
	UpdateOf []string `json:"update_of"`
}

type foreignKey1 struct {
	object1
	Columns       []string `json:"columns"`
	Parent        name1    `json:"parent"`
	ParentColumns []string `json:"parent_columns"`
	Valid         bool     `json:"valid"`
}

type view1 struct {
	object1
	Materialized bool          `json:"materialized"`
	Columns      []viewColumn1 `json:"columns"`
	Parts        []string      `json:"parts"`
	Owner        string        `json:"owner"`
	Storage      string        `json:"storage"`
	Populated    bool          `json:"populated"`
	Grants       []grant1      `json:"grants"`
	Notes        []string      `json:"notes"`
}

type viewColumn1 struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	NewType string `json:"new_type"`
}

type statistic1 struct {
	object1
	Schema string `json:"schema"`
	Owner  string `json:"owner"`
	Target int    `json:"target"`
}
