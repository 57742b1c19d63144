package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/script"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/sqltext"
	"github.com/snowkey-go/snowkey/migrate/internal/run"
)

var (
	partitionDependent = kind{
		"partition_dependent",
		"Declare it on the partitioned table, and have a view group by every column that it shows; " +
			"or drop it until the migration is over.",
	}
	partitionDiffers = kind{"partition_differs", "Make it like its partitioned table, or detach it."}
	partitionedKey   = kind{
		"partitioned_constraint",
		"Make the constraint NOT DEFERRABLE, or list the foreign key's columns in the primary key's order.",
	}
	partitionStatements = kind{
		"partition_statements",
		"Write the schema before each name in those statements, or begin their transaction with " +
			"SET LOCAL search_path. Attach a table in the transaction that makes it, and load it afterwards.",
	}
	partitionNames = kind{"partition_by_name", "Have applications read and write through the partitioned table."}
)

// examplesShown is how many like problems of a table's partitions a plan names.
const examplesShown = 5

// checkPartitions refuses what cannot be carried over in the partitioned tables.
func (s *survey) checkPartitions(ctx context.Context) error {
	var names []string
	for _, t := range s.migratingTables() {
		if !t.Partitioned {
			continue
		}
		names = append(names, t.String())
		s.checkPartitionKeys(t)
		s.checkPartitionedConstraints(t.planned)
		s.checkDifferences(t, t.planned)
		if err := s.checkPartitionDependents(ctx, t.planned); err != nil {
			return err
		}
		if err := s.checkPartitionIndexes(ctx, t.planned); err != nil {
			return err
		}
	}
	if len(names) > 0 {
		tables := strings.Join(names, ", ")
		s.warn(partitionStatements, "a statement that adds, detaches or lists the partitions of "+tables,
			"finds a view in place of the table until finalize, if an application sends it and leaves the schema unsaid")
		s.warn(partitionNames, "a partition of "+tables,
			"has no views, so a query that names it finds UUIDs before the cutover and IDs after it")
	}
	return nil
}

// checkLatePartitions looks, ahead of the cutover, at what the partitions have gained since the plan was made.
func (s *survey) checkLatePartitions(ctx context.Context) error {
	for _, planned := range s.Plan.PartitionedTables() {
		if t := s.byName[planned.Name]; t != nil {
			s.checkDifferences(t, planned)
		}
		if err := s.checkPartitionDependents(ctx, planned); err != nil {
			return err
		}
		if err := s.checkPartitionIndexes(ctx, planned); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) checkPartitionKeys(t *table) {
	var columns []*column
	var names []string
	for _, c := range t.columns {
		isKey := func(p *catalog.Partition) bool { return slices.Contains(p.Key, c.Name) }
		if c.migrates() && slices.ContainsFunc(t.family, isKey) {
			columns, names = append(columns, c), append(names, c.Name)
		}
	}
	if len(columns) > 0 {
		problem := "is partitioned by " + strings.Join(names, ", ") + ", and PostgreSQL cannot change a partition key"
		s.block(partitionedTable, t.String(), problem, leaveOut(columns...))
	}
}

func (s *survey) checkPartitionedConstraints(t *model.Table) {
	for _, x := range t.Indexes {
		if x.Deferral != "" && !x.Primary {
			s.block(partitionedKey, describe("constraint", x.On, x.Name),
				"is deferrable, which its twin cannot be while that is built on each partition")
		}
	}
	for _, k := range s.Plan.ForeignKeys {
		child := s.planned(k.On)
		if child != nil && child.Partitioned && k.RestsOnPrimaryKey(t) &&
			!slices.Equal(k.ParentColumns, t.PrimaryKey().Columns) {
			s.block(partitionedKey, k.IDAs(model.ForeignKeyObject).String(),
				"joins two partitioned tables, and names the primary key's columns in another order")
		}
	}
}

// checkDifferences refuses the partitions that have what a statement on their table would overwrite or miss.
func (s *survey) checkDifferences(t *table, planned *model.Table) {
	var found []run.Finding
	for _, p := range t.family {
		if problem := s.difference(t, planned, p); problem != "" {
			found = append(found, partitionDiffers.finding("partition "+p.String(), problem, nil))
		}
	}
	s.blockFirstFew(t.Name, found)
}

func (s *survey) difference(t *table, planned *model.Table, p *catalog.Partition) string {
	partition := s.byName[p.Name]
	switch {
	case p.Foreign:
		return "is a foreign table"
	case partition == t || partition == nil: // It has only just been made.
		return ""
	case !partition.Owned && t.Owned:
		return "belongs to the role " + partition.Owner
	case partition.RowSecurity && !partition.Readable && t.Readable:
		return "hides rows from its owner, so they would get no ID"
	case !partition.MayCreate && t.MayCreate:
		return "is in a schema where this role may not create indexes"
	case len(partition.Rules) > 0:
		return "has the rule " + partition.Rules[0]
	case len(p.OwnTriggers) > 0:
		return "has the trigger " + p.OwnTriggers[0] + ", which its table lacks or has switched otherwise"
	}
	for _, c := range t.columns {
		own := partition.column(c.Name)
		if own == nil || planned.Column(c.Name) == nil {
			continue
		}
		hasSettings := len(own.Settings) > 0 && !slices.Equal(own.Settings, c.Settings)
		if own.Default != "" && own.Default != c.Default || len(own.Grants) > 0 || hasSettings {
			return "has a default, grants or settings of its own on " + c.Name
		}
	}
	return ""
}

// checkPartitionDependents takes a table in the UUID shape.
func (s *survey) checkPartitionDependents(ctx context.Context, t *model.Table) error {
	objects, err := catalog.PartitionDependents(ctx, s.tx, t)
	var found []run.Finding
	for _, object := range objects {
		problem := "uses a key of a single partition of " + t.String() + ", or groups by that table's primary key"
		found = append(found, partitionDependent.finding(object, problem, nil))
	}
	s.blockFirstFew(t.Name, found)
	return err
}

// checkPartitionIndexes takes a table in the UUID shape.
func (s *survey) checkPartitionIndexes(ctx context.Context, t *model.Table) error {
	family, err := catalog.ReadFamily(ctx, s.tx, s.Plan, t, model.UUID, true)
	s.blockFirstFew(t.Name, t.OddIndexes(family))
	return err
}

// blockFirstFew keeps a thousand partitions that are alike from filling the plan.
func (s *survey) blockFirstFew(t model.Name, found []run.Finding) {
	if len(found) > examplesShown {
		found[examplesShown-1].Problem += fmt.Sprintf(" (%s has %d more of this kind)", t, len(found)-examplesShown)
	}
	s.Blockers = append(s.Blockers, found[:min(len(found), examplesShown)]...)
}

// rehearseOwnIndexes tries the indexes that partitions have and their table lacks, each definition once.
func (st *stage) rehearseOwnIndexes(ctx context.Context, t *model.Table) error {
	if err := st.cloneTable(ctx, st.byName[t.Name]); err != nil {
		return err
	}
	family, err := catalog.ReadFamily(ctx, st.tx, st.Plan, t, model.UUID, false)
	if err != nil {
		return err
	}
	tried := map[string]bool{}
	for _, m := range family {
		for _, x := range m.Indexes {
			keys := model.Filter(x.Uses, func(name string) bool { return t.Column(name) != nil })
			if m.Parent == nil || len(keys) == 0 || tried[x.Def] {
				continue
			}
			tried[x.Def] = true
			name := model.Interim(x.Name, "new", len(tried))
			objection, err := st.attempt(ctx, script.CreateIndex(t.Name, name, x.Unique, "", x.Def))
			if err != nil {
				return err
			}
			switch object := x.IDAs(model.IndexObject).String(); {
			case !sqltext.IndexesPlainly(x.Def, keys):
				st.block(partitionDependent, object, "computes something from a key, on a single partition")
			case objection != "":
				st.block(failsOnBigint, object, "cannot be made on bigint keys: "+objection)
			}
		}
	}
	return nil
}
