package catalog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/model"
)

// Partition is a partitioned table, a partition, or both.
type Partition struct {
	model.Name
	OID uint32
	// RootOID is that of the topmost partitioned table above it, or its own.
	RootOID uint32
	Foreign bool
	// Key lists the columns that it is partitioned by, in expressions too.
	Key []string
	// OwnTriggers lists the triggers that its parent lacks, or has switched otherwise.
	OwnTriggers []string
}

// Partitions reads every Partition of the database.
func Partitions(ctx context.Context, tx pgx.Tx) ([]*Partition, error) {
	return read[Partition](ctx, tx, "partitions", pgx.StrictNamedArgs{"ours": model.OursPattern})
}

// PartitionDependents describes what is bound to the keys of a partitioned table in the UUID shape, and
// cannot be carried over.
func PartitionDependents(ctx context.Context, tx pgx.Tx, t *model.Table) ([]string, error) {
	return dependentsOfTree(ctx, tx, t, &model.Member{Name: t.Name, Shape: model.UUID}, model.UUID)
}

// FamilyDependents describes what is bound to the twins of the leaving shape in a family, as that was last
// read, and cannot be carried over.
func FamilyDependents(ctx context.Context, tx pgx.Tx, t *model.Table, leaving model.Shape) ([]string, error) {
	var all []string
	for _, top := range model.Filter(t.Family.Tops(), func(m *model.Member) bool { return m.Shape != leaving }) {
		found, err := dependentsOfTree(ctx, tx, t, top, leaving)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func dependentsOfTree(
	ctx context.Context, tx pgx.Tx, t *model.Table, top *model.Member, keys model.Shape,
) ([]string, error) {
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, top.ColumnOf(c, keys))
	}
	return readTexts(ctx, tx, "partition_dependents", pgx.StrictNamedArgs{
		"table": top.SQL(), "detached": top.Name != t.Name, "columns": columns, "ours": model.OursPattern,
	})
}
