package survey

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/keyuse"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
)

var (
	viewChanges = kind{
		"view_changes",
		"Both applications see the change, and JavaScript rounds an ID that is a bare number in JSON. " +
			"Check what reads the view, or have it give keys as columns of their own.",
	}
	viewOrder  = kind{"view_order", "Order by another column, unless any order will do."}
	viewMapped = kind{"view_mapped", "Check what reads the view, or have it read the tables until finalize."}
)

// checkViewTree blocks a view that would fail or choose other rows, and warns of any other change.
func (st *stage) checkViewTree(ctx context.Context, t *tree) error {
	use, err := st.followView(ctx, t)
	if err != nil {
		return err
	}
	view := viewResult{id: t.ID(), all: use.Filter.And(use.Arrangement)}
	for i, column := range use.Columns {
		if column.Row || column.Key && !st.isMapped(t.Name, i) {
			column.WholeRow = cmp.Or(column.WholeRow, "its type")
		}
		view.columns = append(view.columns, column)
		view.all = view.all.And(column.Changes)
	}
	if view.all.ReadAsUUID != "" {
		st.blockObjection(view.id, "it casts a key's text back to uuid, which fails on a number")
		return nil
	}
	// A filter by order mostly keeps one of each pair, and either will do.
	filter := use.Filter
	filter.Ordered = ""
	if st.blockChanges(view.id, filter) {
		return nil
	}
	found, err := catalog.Relations(ctx, st.tx, []uint32{t.OID}, nil)
	if len(found) > 0 {
		view.Relation = found[0]
		st.warnOfView(view)
	}
	return err
}

// viewResult is what a view makes of keys: in each column, and in all.
type viewResult struct {
	*catalog.Relation
	id      model.ObjectID
	columns []keyuse.Value
	all     keyuse.Changes
}

func (s *survey) warnOfView(view viewResult) {
	object := view.id.String()
	changes := ""
	if names := view.namesOf(func(c keyuse.Value) bool { return c.Conversion() != "" || c.WholeRow != "" }); names != "" {
		changes = "changes in " + names + ": it "
	}
	switch {
	case view.all.Conversion() != "":
		s.warn(viewChanges, object, changes+usesText(view.all.Conversion()))
	case view.all.WholeRow != "":
		s.warn(viewChanges, object, changes+usesRows(view.all.WholeRow))
	}
	if cause := cmp.Or(view.all.Ordered, view.all.Sorted); cause != "" {
		s.warn(viewOrder, object, usesOrder(cause))
	}

	const forWhom = ", for " + otherApplication
	if names := view.namesOf(func(c keyuse.Value) bool { return c.Key && c.Blank }); names != "" {
		s.warn(viewMapped, object, "shows blank references as NULL in "+names+forWhom)
	}
	// Only a migration of arrays has the function that keeps their dimensions.
	if names := view.namesOf(func(c keyuse.Value) bool { return c.Nested }); names != "" && !s.Plan.HasArrays() {
		s.warn(viewMapped, object, "shows an array of arrays as a flat one in "+names+forWhom)
	}
}

func (view viewResult) namesOf(match func(keyuse.Value) bool) string {
	var names []string
	for i, column := range view.columns {
		if match(column) {
			names = append(names, sqltext.Display(view.Column(i+1)))
		}
	}
	return strings.Join(names, ", ")
}

// isMapped reports whether the map can give a view's column in either shape. It cannot for a key in a record.
func (s *survey) isMapped(view model.Name, column int) bool {
	v := s.rehearsed[view]
	return v != nil && column < len(v.Columns) && slices.Contains(keyColumns(v), v.Columns[column].Name)
}
