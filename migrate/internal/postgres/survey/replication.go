package survey

import (
	"context"

	"github.com/snowkey-go/snowkey/migrate/internal/postgres/catalog"
)

var (
	publishedColumns = kind{"published_columns", "Publish the table without a column list."}
	replicaIdentity  = kind{"replica_identity", "Run ALTER TABLE ... REPLICA IDENTITY FULL."}
	subscribedTable  = kind{"subscribed_table", "Migrate the publishing database and subscribe again."}
	publication      = kind{
		"publication", "A PostgreSQL subscriber stops at the first new column; set it up again after finalize.",
	}
)

// checkReplication refuses logical replication that would fail. Row filters are found as dependents.
func (s *survey) checkReplication(ctx context.Context) error {
	published, err := catalog.Publications(ctx, s.tx)
	if err != nil {
		return err
	}
	warned := map[string]bool{}
	for _, p := range published {
		object := "publication " + p.Publication
		switch t := s.byName[p.Name]; {
		case t == nil || t.top().planned == nil:
		case p.ListsColumns:
			s.block(publishedColumns, object,
				"lists columns of "+p.String()+", and would fail every UPDATE after the cutover")
		case p.Updates && !t.HasReplicaIdentity:
			s.block(replicaIdentity, object,
				"publishes "+p.String()+", which has no replica identity and so cannot be updated")
		case !warned[p.Publication]:
			warned[p.Publication] = true
			s.warn(publication, object,
				"publishes migrating tables: its consumers will see new columns, an update of every row, and bigint keys")
		}
	}
	for _, t := range s.migratingTables() {
		if t.Subscribed {
			s.block(subscribedTable, t.String(), "is fed by a subscription, which would go on sending UUIDs")
		}
	}
	return nil
}
