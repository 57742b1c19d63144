package keyuse

import "slices"

// firstUserOID is the least OID that PostgreSQL gives to an object which is not built in.
const firstUserOID = 16384

// Relations returns the OIDs of the user's tables and views that the tree reads.
func (t *Tree) Relations() []uint32 { return t.userOIDs("RANGETBLENTRY", "relid") }

// ResultTypes returns the OIDs of the user's types that the tree's functions and casts return.
// Any may be a row type.
func (t *Tree) ResultTypes() []uint32 {
	return slices.Concat(t.userOIDs("FUNCEXPR", "funcresulttype"), t.userOIDs("COERCEVIAIO", "resulttype"))
}

func (t *Tree) userOIDs(kind, field string) []uint32 {
	var oids []uint32
	for _, node := range t.nodes(kind) {
		if node.oid(field) >= firstUserOID {
			oids = append(oids, node.oid(field))
		}
	}
	return oids
}

// HasWholeRow reports whether the tree names a whole row, which is column number 0.
func (t *Tree) HasWholeRow() bool {
	return slices.ContainsFunc(t.nodes("VAR"), func(v *Tree) bool { return v.number("varattno") == 0 })
}

// Origin is a column of a table or view, by its number.
type Origin struct {
	Relation uint32
	Column   int
}

// Origins says where each column of a view comes from. One that is computed has the zero Origin.
func (t *Tree) Origins() []Origin {
	var origins []Origin
	for _, entry := range t.viewQuery().list("targetList") {
		if !entry.is("resjunk") {
			origins = append(origins, Origin{entry.oid("resorigtbl"), entry.number("resorigcol")})
		}
	}
	return origins
}

// viewQuery returns a view's query. A view is stored as a rule, which has a list of queries.
func (t *Tree) viewQuery() *Tree {
	if t == nil {
		return nil
	}
	return nth(t.items, 1)
}
