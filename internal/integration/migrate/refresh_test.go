package migrate_test

import "testing"

func TestAMaterialisedViewIsRefreshedUnderItsOwnersPolicies(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, `CREATE TABLE posts (id uuid PRIMARY KEY, title text, published boolean);
		INSERT INTO posts VALUES (gen_random_uuid(), 'out', true), (gen_random_uuid(), 'draft', false);
		ALTER TABLE posts ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
		CREATE POLICY only_published ON posts USING (published);
		CREATE MATERIALIZED VIEW feed AS SELECT id, title FROM posts`)
	// Only a role that passes the policy can migrate the table.
	db.dsn = db.admin.conn.Config().ConnString()
	db.do(start)
	for _, s := range []step{cutover, rollback} {
		db.do(s)
		db.want("SELECT title FROM feed", "out")
	}
}
