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

// PartitionDependents describes what is bound to a partitioned table's keys of one shape, and cannot
// be carried over to the other. The table itself has the shape now.
func PartitionDependents(ctx context.Context, tx pgx.Tx, t *model.Table, keys, now model.Shape) ([]string, error) {
	table := model.Member{Shape: now}
	var columns []string
	for _, c := range t.Columns {
		columns = append(columns, table.ColumnOf(c, keys))
	}
	return readTexts(ctx, tx, "partition_dependents", pgx.StrictNamedArgs{
		"table": t.SQL(), "columns": columns, "ours": model.OursPattern,
	})
}
