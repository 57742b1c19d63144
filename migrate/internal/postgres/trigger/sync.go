package trigger

import (
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/expr"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

// SyncName returns the signature of the function of a table's first or last sync trigger.
func SyncName(t *model.Table, last bool) string {
	if last {
		return fmt.Sprintf("snowkey.resync_%d()", t.Serial)
	}
	return fmt.Sprintf("snowkey.sync_%d()", t.Serial)
}

// either stands in for the shape that leads, where that is whichever one a statement has written.
const either model.Shape = "either"

// syncFunction is what sql/sync.sql needs.
type syncFunction struct {
	// First is set if no trigger changes the row before this one, and Last if none does after it.
	First, Last bool
	// One of these is set. It says which of a column's two shapes is computed from the other.
	UUIDLeads, BigintLeads, EitherLeads bool
	// Shortcut has the function begin with sql/shortcut.sql.
	Shortcut bool
	// Partitioned is set if rows can come in a partition, unseen by any trigger.
	Partitioned bool

	Columns []column
	Claims  []claim
}

func firstSync(t *model.Table, shape, lead model.Shape) syncFunction {
	f := newSync(t, shape, lead)
	f.First = true
	if !t.BeforeTriggers {
		f.Last, f.Claims = true, claims(t, shape)
	}
	// The shortcut makes no claims, so it suits only a table where a new key needs none.
	needsClaim := slices.ContainsFunc(f.Claims, func(c claim) bool { return !c.HoldsKey })
	// Nor does it know arrays, and a domain's checks must not run on the writer's search path.
	isPlain := !slices.ContainsFunc(t.Columns, func(c *model.Column) bool { return c.IsArray() || c.Domain })
	f.Shortcut = f.EitherLeads && !needsClaim && isPlain
	return f
}

// lastSync lets the columns under the original names lead, because users' triggers change those.
func lastSync(t *model.Table, shape model.Shape) syncFunction {
	f := newSync(t, shape, shape)
	f.Last, f.Claims = true, claims(t, shape)
	return f
}

func newSync(t *model.Table, shape, lead model.Shape) syncFunction {
	f := syncFunction{UUIDLeads: lead == model.UUID, BigintLeads: lead == model.Bigint, EitherLeads: lead == either}
	f.Partitioned = t.Partitioned
	for _, c := range t.Columns {
		f.Columns = append(f.Columns, newColumn(c, shape))
	}
	return f
}

// create returns the statements that make the function.
func (f syncFunction) create(signature string) ([]string, error) {
	body, err := sqltext.Render(templates, "sync", f)
	if err != nil {
		return nil, err
	}
	var sql sqltext.Statements
	sql.Try(function{Signature: signature, Body: body, SetsItsOwnSettings: f.Shortcut}.create())
	if f.Shortcut {
		sql.Try(sqltext.RenderBlock(templates, "small_map", signature))
	}
	return sql.Result()
}

// column is a migrating column as the templates see it.
type column struct {
	*model.Column
	// UUID and Bigint are the names that it and its twin have in the table's present shape.
	UUID, Bigint string
}

func newColumn(c *model.Column, shape model.Shape) column {
	uuid, bigint := c.Names(shape)
	return column{Column: c, UUID: uuid, Bigint: bigint}
}

// IsText reports whether the column keeps its UUIDs as text.
func (c column) IsText() bool { return c.Kind == model.TextKind }

// IsBlank is expr.IsBlank for the column.
func (c column) IsBlank(value string) string { return expr.IsBlank(c.Column, value) }

// Spelling is expr.Spelling for the column.
func (c column) Spelling(value string) string { return expr.Spelling(c.Column, value) }

// BlankUUID is expr.Blank for the column.
func (c column) BlankUUID() string { return expr.Blank(c.Column) }

// IDsOf is expr.IDsOf for the column.
func (c column) IDsOf(uuids string) string { return expr.IDsOf(c.Column, uuids) }

// UUIDsOf is expr.UUIDsOf for the column.
func (c column) UUIDsOf(ids string) string { return expr.UUIDsOf(c.Column, ids) }
