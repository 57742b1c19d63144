package survey

import (
	"context"
	"slices"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/routine"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/supplied"
)

// This file hands the user's functions to package routine.

// function is one of the user's, with what its body does.
type function struct {
	*routine.Function
	*routine.Report
	// reach is the function and all that it calls, however indirectly.
	reach []*function
	// runsInTrigger and runsInPolicy are set if a trigger's function reaches it, or a policy's.
	runsInTrigger, runsInPolicy bool
	// servesTables is set if it exchanges keys in the tables' shape, whichever application is at work.
	servesTables bool
}

func (s *survey) readFunctions(ctx context.Context) ([]*function, error) {
	found, err := catalog.Functions(ctx, s.tx)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	schema := s.routineSchema()
	cutover, rollback := supplied.Parse(s.Plan.Choices.CutoverSQL), supplied.Parse(s.Plan.Choices.RollbackSQL)
	var functions []*function
	byRoutine := map[*routine.Function]*function{}
	for _, f := range found {
		read := &routine.Function{Function: f, Replaced: cutover.Replaces(f.Name) && rollback.Replaces(f.Name)}
		schema.Functions[f.Rel] = append(schema.Functions[f.Rel], read)
		byRoutine[read] = &function{Function: read}
		functions = append(functions, byRoutine[read])
	}
	for _, f := range functions {
		f.Report = &routine.Report{}
		if !f.isIdle(functions) {
			f.Report = schema.Read(f.Function)
		}
	}
	for _, f := range functions {
		f.followCalls(byRoutine)
		f.servesTables = len(f.Triggers) > 0 || f.HasRowType || s.passesKeysTo(f) || f.isSwapped()
	}
	for _, f := range functions {
		f.doubtUnlessPinnable()
	}
	return functions, nil
}

// isIdle reports whether it is a trigger function that no trigger calls, and that no function could attach.
func (f *function) isIdle(functions []*function) bool {
	namesIt := func(other *function) bool { return other != f && sqltext.Mentions(other.Body, f.Rel) }
	return f.Result == "trigger" && len(f.Triggers) == 0 && !slices.ContainsFunc(functions, namesIt)
}

func (f *function) followCalls(byRoutine map[*routine.Function]*function) {
	f.reach = []*function{f}
	for i := 0; i < len(f.reach); i++ {
		reached := f.reach[i]
		reached.runsInTrigger = reached.runsInTrigger || len(f.Triggers) > 0
		reached.runsInPolicy = reached.runsInPolicy || f.InPolicy
		for _, called := range reached.Calls {
			if !slices.Contains(f.reach, byRoutine[called]) {
				f.reach = append(f.reach, byRoutine[called])
			}
		}
	}
}

// isSwapped reports whether the function changes with the tables that it names, and so fits only their shape.
func (f *function) isSwapped() bool { return f.Replaced && f.FollowsPath && !f.commits() }

// commits reports whether the function ends transactions, which one with a search path of its own cannot.
func (f *function) commits() bool {
	endsTransaction := func(reached *function) bool { return reached.Tokens().Has("commit", "rollback") }
	return slices.ContainsFunc(f.reach, endsTransaction)
}

// routineSchema describes the tables and views as they were when the plan was made.
func (s *survey) routineSchema() *routine.Schema {
	schema := &routine.Schema{
		Relations: map[string][]*routine.Relation{},
		Functions: map[string][]*routine.Function{},
		Domains:   map[string]string{},
		Path:      s.usualPath,
	}
	for domain, base := range s.Plan.Domains {
		path := sqltext.Path(domain)
		schema.Domains[path[len(path)-1]] = base
	}
	schema.HasPartitions = len(s.Plan.PartitionedTables()) > 0
	planned := map[model.Name]*model.Table{}
	for _, t := range s.Plan.Tables {
		planned[t.Name] = t
	}
	for _, t := range s.tables {
		schema.Relations[t.Rel] = append(schema.Relations[t.Rel], tableRelation(t, planned[t.top().Name]))
	}
	for _, v := range s.Plan.Views {
		schema.Relations[v.On.Rel] = append(schema.Relations[v.On.Rel], viewRelation(v))
	}
	return schema
}

func tableRelation(t *table, planned *model.Table) *routine.Relation {
	relation := &routine.Relation{Name: t.Name, Changes: planned != nil}
	if t.root != nil {
		relation.Root = &t.root.Name
	}
	for _, c := range t.columns {
		if model.IsOurs(c.Name) {
			continue
		}
		relation.Columns = append(relation.Columns, routine.Column{
			Name:    c.Name,
			Type:    c.Base,
			Key:     planned.Column(c.Name) != nil,
			Primary: planned != nil && slices.Contains(t.PrimaryKey, c.Name),
		})
	}
	return relation
}

func viewRelation(v *model.View) *routine.Relation {
	relation := &routine.Relation{Name: v.On, IsView: true, Changes: true}
	for _, c := range v.Columns {
		// A view that could not be rehearsed has no new types, and is a blocker itself.
		isKey := c.NewType != "" && c.NewType != c.Type
		relation.Columns = append(relation.Columns, routine.Column{Name: c.Name, Type: c.Type, Key: isKey})
	}
	return relation
}
