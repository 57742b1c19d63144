package migrate_test

import (
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

// asMember runs steps as a role that is a member of the owner's only for that long, and is then dropped.
func (db *database) asMember(steps ...step) {
	db.t.Helper()
	name, dsn := db.newRole()
	owner := db.text("SELECT current_user")
	db.admin.exec("GRANT " + owner + " TO " + name)
	member := &database{client: db.client, dsn: dsn, admin: db.admin}
	member.do(steps...)
	db.admin.exec("REVOKE " + owner + " FROM " + name)
	db.admin.want("SELECT pg_describe_object(classid, objid, objsubid) FROM pg_shdepend "+
		"WHERE refobjid = '"+name+"'::regrole", "")
}

func TestNothingDependsOnAMemberOfTheOwnersRole(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, file(t, "shop.sql"), `CREATE TABLE labels (id text PRIMARY KEY DEFAULT gen_random_uuid());
		INSERT INTO labels DEFAULT VALUES`)
	was := db.remember()
	write := func(path string) {
		db.app(path).exec(`BEGIN; INSERT INTO users (name) VALUES ('x'); INSERT INTO labels DEFAULT VALUES;
			SELECT * FROM order_counts; ROLLBACK`)
	}
	db.asMember(prepare)
	write(oldPath)
	for _, s := range []step{start, cutover} {
		db.asMember(s)
		write(oldPath)
		write(newPath)
	}
	db.do(purge)
	was.restored()
	db.want("SELECT count(*) FROM pg_namespace WHERE nspname = 'snowkey'", "0")

	db.asMember(run)
	write("public")
	was.carriedOver()
}

func TestTablesWithNoCommonOwnerAreWarnedOf(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables)
	other, _ := db.newRole()
	member, dsn := db.newRole()
	db.admin.exec("ALTER TABLE labels OWNER TO " + other + "; " +
		"GRANT " + other + ", " + db.text("SELECT current_user") + " TO " + member)
	db.dsn = dsn
	warned := false
	for _, warning := range db.plan(migrate.Options{}).Warnings {
		warned = warned || strings.Contains(warning.Problem, "will own the map")
	}
	if !warned {
		t.Error("no warning that the connected role will own the map")
	}
	db.do(run)
}
