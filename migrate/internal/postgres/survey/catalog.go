package survey

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

var (
	//go:embed sql/tables.sql
	tablesSQL string
	//go:embed sql/dependents.sql
	dependentsSQL string
	//go:embed sql/grants.sql
	grantsSQL string

	namesMacro = regexp.MustCompile(`\{\{names (\S+) (\S+)\}\}`)
)

// expand fills in the two fragments that the queries share: the grants on the relation c, and the
// names of a table's columns by number.
func expand(query string) string {
	return namesMacro.ReplaceAllString(strings.ReplaceAll(query, "{{grants}}", grantsSQL),
		`ARRAY(SELECT attname FROM unnest($2) WITH ORDINALITY wanted (num, n) `+
			`JOIN pg_attribute ON attrelid = $1 AND attnum = wanted.num ORDER BY wanted.n)`)
}

// table is any table of the application, migrating or not.
type table struct {
	model.Name
	OID            uint32
	Partitioned    bool
	Partition      bool
	Typed          bool
	Inherits       bool
	Owner          string
	Owned          bool
	MayCreate      bool `json:"may_create"`
	Readable       bool
	RowSecurity    bool `json:"row_security"`
	Rows, Bytes    int64
	PrimaryKey     []string `json:"primary_key"`
	Columns        []*column
	Grants         []model.Grant
	ForeignKeys    []link   `json:"foreign_keys"`
	BeforeTriggers []string `json:"before_triggers"`
	Rules          []string
	Unchecked      []struct{ Name, Expr string }
	HasIdentity    bool `json:"has_identity"`
	Subscribed     bool
}

type link struct {
	Columns       []string
	Parent        uint32
	ParentColumns []string `json:"parent_columns"`
	Valid         bool
}

type column struct {
	model.Column
	Base      string // the type without its length or domain
	Domain    bool
	Length    int
	Generated bool
	Default   string

	table   *table
	parents []*column // by foreign key
	guarded bool      // a valid foreign key checks every value
	empty   bool      // its sample found no value
	fate    fate
}

type fate int

const (
	undecided fate = iota
	stays
	migrates
)

func (c *column) String() string { return c.table.Dot(c.Name) }
func (c *column) ident() string  { return sqltext.Ident(c.Name) }

// canHoldUUID reports whether the type is uuid, or text with room for one.
func (c *column) canHoldUUID() bool {
	isText := slices.Contains([]string{"text", "character varying", "character"}, c.Base)
	return c.Base == "uuid" || isText && (c.Length == 0 || c.Length >= 36)
}

func (t *table) column(name string) *column {
	for _, c := range t.Columns {
		if c.Name == name {
			return c
		}
	}
	return nil
}

func readTables(ctx context.Context, tx pgx.Tx) ([]*table, error) {
	var tables []*table
	if err := tx.QueryRow(ctx, expand(tablesSQL), model.OursPattern).Scan(&tables); err != nil {
		return nil, fmt.Errorf("read the tables: %w", err)
	}
	byOID := map[uint32]*table{}
	for _, t := range tables {
		byOID[t.OID] = t
		for _, c := range t.Columns {
			c.table = t
			c.Kind = model.KindOf(c.Type)
		}
		for _, g := range t.Grants {
			if c := t.column(g.Column); c != nil {
				c.Grants = append(c.Grants, g)
			}
		}
	}
	for _, t := range tables {
		for _, fk := range t.ForeignKeys {
			t.connect(fk, byOID[fk.Parent])
		}
	}
	return tables, nil
}

func (t *table) connect(fk link, parent *table) {
	for i, name := range fk.Columns {
		c := t.column(name)
		target := &column{table: &table{Name: model.Name{Schema: "an extension's", Rel: "table"}}, fate: stays}
		if parent != nil {
			target = parent.column(fk.ParentColumns[i])
		}
		if target == c {
			continue // the shared tenant column of a composite self-reference
		}
		c.parents = append(c.parents, target)
		// A NULL in any other column switches a composite key's check off.
		skippable := slices.ContainsFunc(fk.Columns, func(other string) bool { return other != name && !t.column(other).NotNull })
		c.guarded = c.guarded || fk.Valid && !skippable
	}
}

// ancestors returns every column that c refers to, directly or not. It includes c only in a cycle.
func (c *column) ancestors() []*column {
	found := slices.Clone(c.parents)
	for i := 0; i < len(found); i++ {
		for _, p := range found[i].parents {
			if !slices.Contains(found, p) {
				found = append(found, p)
			}
		}
	}
	return found
}
