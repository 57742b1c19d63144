package migrate_test

import (
	"fmt"
	"testing"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

// The server has room for fewer locks than there are tables and indexes, let alone clones of them.
func TestAThousandTablesPlanWithFewLockSlots(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	const table = `CREATE TABLE t%[1]d (id uuid PRIMARY KEY, parent uuid REFERENCES t%[2]d, loose uuid);
		CREATE INDEX ON t%[1]d (parent);
		INSERT INTO t%[1]d VALUES (md5('%[1]d')::uuid, md5('%[2]d')::uuid, md5('0')::uuid)`
	db := openDatabase(t, testdb.StartPostgres(t, "max_connections=25").DSN())
	for i := range 1000 {
		db.exec(fmt.Sprintf(table, i, i/2))
		if i%10 == 0 {
			db.exec(fmt.Sprintf("CREATE VIEW v%[1]d AS SELECT id FROM t%[1]d", i))
		}
	}
	plan := db.plan(none)
	if len(plan.Tables) != 1000 || len(plan.Samples) != 1000 || len(plan.Follows) != 100 || len(plan.Blockers) > 0 {
		t.Errorf("%d tables, %d samples, %d views, and the blockers %v",
			len(plan.Tables), len(plan.Samples), len(plan.Follows), plan.Blockers)
	}
}
