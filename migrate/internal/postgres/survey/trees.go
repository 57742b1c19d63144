package survey

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/keyuse"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// This file hands objects' trees to package keyuse. A dependent's tree is read from its clone, where
// only those casts are left that the cutover will keep. Any other object's is read as it stands.

// tree is a view, policy, check, index or trigger as PostgreSQL has parsed it.
type tree struct {
	*catalog.Tree
	main, extra *keyuse.Tree
}

func parseTrees(found []*catalog.Tree, err error) ([]*tree, error) {
	var trees []*tree
	for _, t := range found {
		main, mainErr := keyuse.Parse(t.Main)
		extra, extraErr := keyuse.Parse(t.Extra)
		if mainErr != nil || extraErr != nil {
			return nil, fmt.Errorf("read the %s: %w", t.ID(), cmp.Or(mainErr, extraErr))
		}
		trees = append(trees, &tree{t, main, extra})
	}
	return trees, err
}

func (db *database) readTrees(ctx context.Context) (err error) {
	if db.trees, err = parseTrees(catalog.Trees(ctx, db.tx)); err != nil {
		return err
	}
	db.trees = slices.DeleteFunc(db.trees, func(t *tree) bool { return slices.Contains(db.ourViews, t.Name) })
	db.viewTrees = map[model.Name]*tree{}
	for _, t := range db.trees {
		if t.Kind == model.ViewObject {
			db.viewTrees[t.Name] = t
		}
	}
	return nil
}

// checkClone judges what has been made on the clone of a table or view.
func (st *stage) checkClone(ctx context.Context, name model.Name) error {
	trees, err := parseTrees(catalog.TreesOf(ctx, st.tx, st.places[name]))
	if err != nil {
		return err
	}
	for _, t := range trees {
		t.Name = name
		if err := st.checkTree(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// checkWholeRows judges the objects that are no dependents. PostgreSQL does not record that the use
// of a whole row is a use of its keys.
func (s *survey) checkWholeRows(ctx context.Context) error {
	noClones := &stage{survey: s}
	for _, t := range s.trees {
		_, isDependent := s.Plan.Fingerprint[t.ID()]
		_, isOnDependent := s.dependents.Sources[model.ObjectID{Kind: model.ViewObject, On: t.Name}]
		if isDependent || isOnDependent || !t.mayUseRows() {
			continue
		}
		if err := noClones.checkTree(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) mayUseRows() bool {
	return t.main.HasWholeRow() || t.extra.HasWholeRow() || len(t.relations()) > 0 || len(t.resultTypes()) > 0
}

// relations returns what the object reads, besides its own table.
func (t *tree) relations() []uint32 {
	// In PostgreSQL 15 a view's tree lists the view itself.
	isOwn := func(oid uint32) bool { return oid == t.OID }
	return slices.DeleteFunc(slices.Concat(t.main.Relations(), t.extra.Relations()), isOwn)
}

func (t *tree) resultTypes() []uint32 {
	return slices.Concat(t.main.ResultTypes(), t.extra.ResultTypes())
}

// schemaFor looks up the OIDs in a tree. They may be those of clones.
func (st *stage) schemaFor(ctx context.Context, t *tree) (*keyuse.Schema, error) {
	if err := st.nameRoutines(ctx); err != nil {
		return nil, err
	}
	oids := t.relations()
	if t.Kind != model.ViewObject {
		oids = append(oids, t.OID)
	}
	found, err := catalog.Relations(ctx, st.tx, oids, t.resultTypes())
	if err != nil {
		return nil, err
	}
	schema := &keyuse.Schema{Routines: *st.routines}
	schema.Relations = map[uint32]keyuse.Relation{}
	schema.RowTypes = map[uint32]keyuse.Relation{}
	for _, r := range found {
		name := st.realName(r.Name)
		if table := st.byName[name].top(); table != nil && table.planned != nil {
			schema.Relations[r.OID] = table.use(r.Columns)
			schema.RowTypes[r.RowType] = schema.Relations[r.OID]
			continue
		}
		view, err := st.viewUse(ctx, name)
		if err != nil {
			return nil, err
		}
		// A view whose filter changes is a blocker itself, and its readers need not be.
		schema.Relations[r.OID] = keyuse.Relation{Columns: view.Columns, Arrangement: view.Arrangement.And(view.Filter)}
	}
	return schema, nil
}

// use says which of the named columns of a migrating table are keys.
func (t *table) use(columns []string) keyuse.Relation {
	relation := keyuse.Relation{HasTwins: true, Columns: make([]keyuse.Value, len(columns))}
	for i, name := range columns {
		if c := t.column(name); c != nil && c.migrates() {
			relation.Columns[i] = keyuse.Value{Key: true, Array: c.isArray(), Blank: c.hasBlanks}
		}
	}
	return relation
}

// viewUse says what a view makes of keys. For any other relation, that is nothing.
func (st *stage) viewUse(ctx context.Context, name model.Name) (keyuse.Relation, error) {
	if view, known := st.viewUses[name]; known || st.viewTrees[name] == nil {
		return view, nil
	}
	return st.followView(ctx, st.viewTrees[name])
}

func (st *stage) followView(ctx context.Context, t *tree) (keyuse.Relation, error) {
	// Views can be made to read each other in a circle.
	st.viewUses[t.Name] = keyuse.Relation{}
	schema, err := st.schemaFor(ctx, t)
	if err != nil {
		return keyuse.Relation{}, err
	}
	st.viewUses[t.Name] = schema.Query(t.main)
	return st.viewUses[t.Name], nil
}

// nameRoutines reads the thousands of functions and operators only once a tree needs them.
func (s *survey) nameRoutines(ctx context.Context) error {
	if s.routines != nil {
		return nil
	}
	found, err := catalog.Routines(ctx, s.tx)
	s.routines = &keyuse.Routines{
		Functions: map[uint32]string{}, Operators: map[uint32]string{}, Trusted: map[uint32]bool{},
	}
	for _, r := range found {
		name := r.Rel
		if r.Schema != "pg_catalog" {
			name = r.Schema + "." + r.Rel
		}
		if r.IsOperator {
			s.routines.Operators[r.OID] = name
			continue
		}
		s.routines.Functions[r.OID] = name
		// The user's word covers a test. Any other result might hold the key itself.
		isNamed := func(text string) bool { return namesFunction(text, r.Name) }
		s.routines.Trusted[r.OID] = r.ReturnsBoolean && slices.ContainsFunc(s.Plan.Choices.Accept, isNamed)
	}
	return err
}
