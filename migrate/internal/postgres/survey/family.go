package survey

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// A partitioned table stands for its partitions, and for the tables that have been detached from it
// since a plan first listed them. This file keeps those out of the plan.

// readPartitions gives each partitioned table its partitions, and their sizes.
func (db *database) readPartitions(ctx context.Context, byOID map[uint32]*table) error {
	partitions, err := catalog.Partitions(ctx, db.tx)
	for _, p := range partitions {
		t, root := byOID[p.OID], byOID[p.RootOID]
		if root == nil {
			continue
		}
		root.family = append(root.family, p)
		if t == nil || t == root {
			continue
		}
		t.root = root
		root.partitions = append(root.partitions, t)
	}
	for _, t := range db.tables {
		if t.Partitioned && t.root == nil {
			t.addUpPartitions()
		}
	}
	return err
}

func (t *table) addUpPartitions() {
	t.Rows, t.HasReplicaIdentity = 0, true
	for _, p := range t.partitions {
		if !p.Partitioned {
			t.Rows += max(p.Rows, 0)
			t.Bytes += p.Bytes
			t.HasReplicaIdentity = t.HasReplicaIdentity && p.HasReplicaIdentity
			t.Subscribed = t.Subscribed || p.Subscribed
		}
	}
}

// top returns the partitioned table that stands for a partition. Any other table, and nil, stands for itself.
func (t *table) top() *table {
	if t == nil {
		return nil
	}
	return cmp.Or(t.root, t)
}

// partitionNames returns the names of a table's partitions at any depth.
func (t *table) partitionNames() []model.Name {
	var names []model.Name
	for _, p := range t.partitions {
		names = append(names, p.Name)
	}
	return names
}

// takeBackDetached counts the tables that an earlier plan knew as partitions among their former table's.
// With views of their own, they could not be dropped.
func (db *database) takeBackDetached(earlier *model.Plan) {
	if earlier == nil {
		return
	}
	for _, planned := range earlier.PartitionedTables() {
		root := db.byName[planned.Name]
		for _, name := range planned.Partitions {
			t := db.byName[name]
			if root != nil && root.Partitioned && t != nil && !t.Partition && t.Owned && t.hasColumnsOf(root) {
				t.Partition, t.root = true, root
				root.partitions = append(root.partitions, t)
			}
		}
	}
}

func (t *table) hasColumnsOf(other *table) bool {
	return !slices.ContainsFunc(other.columns, func(c *column) bool {
		own := t.column(c.Name)
		return own == nil || own.Type != c.Type
	})
}

// isCopy reports whether a foreign key is on a table that the survey took for a partition, or that has been
// made since the survey began. A partition's copy becomes a foreign key of its own when that is detached.
func (s *survey) isCopy(k *model.ForeignKey) bool {
	if t := s.byName[k.On]; t != nil {
		return t.Partition
	}
	return slices.ContainsFunc(s.migratingTables(), func(t *table) bool { return t.Partitioned })
}

// leaveOutDetached takes out the foreign keys of the detached tables, and of those that have just been dropped.
func leaveOutDetached(ctx context.Context, tx pgx.Tx, plan *model.Plan, d *catalog.Dependents) error {
	if len(plan.PartitionedTables()) == 0 {
		return nil
	}
	detached, err := catalog.AllDetached(ctx, tx, plan)
	if err != nil {
		return err
	}
	existing, err := catalog.RelationNames(ctx, tx)
	d.ForeignKeys = model.Filter(d.ForeignKeys, func(k *model.ForeignKey) bool {
		return plan.Table(k.On) != nil || !slices.Contains(detached, k.On) && slices.Contains(existing, k.On)
	})
	return err
}
