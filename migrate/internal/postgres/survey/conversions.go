package survey

import (
	"cmp"
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/keyuse"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

const orAccept = " If only a function of yours that returns boolean is at fault, and it works, pass --accept-function."

var (
	keyConverted     = kind{"key_converted", rewrite + orAccept}
	keyOrder         = kind{"key_order", rewrite}
	wholeRow         = kind{"whole_row", "Name the columns that it needs." + orAccept}
	indexChanges     = kind{"index_changes", "No query's result changes, but check that it still serves the queries."}
	triggerCondition = kind{"trigger_condition", "Check that it still fires when it should, or name the columns."}
)

// checkTree reports an object that PostgreSQL accepts on bigint keys, but that would mean something
// else there. It blocks if other rows would be seen or accepted.
func (st *stage) checkTree(ctx context.Context, t *tree) error {
	if t.Kind == model.ViewObject {
		return st.checkViewTree(ctx, t)
	}
	schema, err := st.schemaFor(ctx, t)
	if err != nil {
		return err
	}
	extra := schema.Expression(t.extra, t.OID).Changes
	if t.Kind == model.IndexObject {
		st.checkIndex(t, schema.IndexKeys(t.main, t.OID), extra)
		return nil
	}
	all := schema.Expression(t.main, t.OID).And(extra)
	if t.Kind == model.TriggerObject && all.WholeRow != "" && cmp.Or(all.Conversion(), all.Ordered) == "" {
		// Such a condition nearly always compares the old row with the new, which goes on working.
		st.warn(triggerCondition, t.ID().String(), usesRows(all.WholeRow))
		return nil
	}
	st.blockChanges(t.ID(), all)
	return nil
}

// blockChanges blocks an object whose condition has changes, and reports whether it has.
func (s *survey) blockChanges(id model.ObjectID, c keyuse.Changes) bool {
	switch {
	case c.Conversion() != "":
		s.block(keyConverted, id.String(), "tests a key as text or as another type (through "+c.Conversion()+
			"), and would see a number in place of a UUID")
	case c.WholeRow != "":
		s.block(wholeRow, id.String(), usesRows(c.WholeRow))
	case c.Ordered != "":
		s.block(keyOrder, id.String(), usesOrder(c.Ordered))
	default:
		return false
	}
	return true
}

func usesText(cause string) string {
	return "turns a key into text, JSON or another type (through " + cause +
		"), which is made from a number after the cutover"
}

func usesRows(cause string) string {
	return "uses whole rows (through " + cause + "), which gain columns at start, and bigint keys at the cutover"
}

func usesOrder(cause string) string {
	return "compares keys by order (through " + cause + "), and the IDs will not be in the order of the UUIDs"
}

func (s *survey) checkIndex(t *tree, keys keyuse.Value, predicate keyuse.Changes) {
	if keys.Row {
		keys.WholeRow = "its key"
	}
	all := keys.And(predicate)
	// Keys are as unique as their texts.
	keys.Spelt = ""
	if t.Unique && s.blockChanges(t.ID(), keys.And(predicate)) {
		return
	}
	switch object := t.ID().String(); {
	case all.WholeRow != "":
		// It is not built again, so its entries would no longer match the rows.
		s.block(wholeRow, object, usesRows(all.WholeRow))
	case all.Conversion() != "":
		s.warn(indexChanges, object, usesText(all.Conversion()))
	case all.Ordered != "":
		s.warn(indexChanges, object, usesOrder(all.Ordered))
	}
}
