package migrate_test

import (
	"testing"

	"github.com/snowkey-go/snowkey/migrate"
)

func TestOneMoreFlagKeepsTheStoredDecisions(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoTables, `CREATE TABLE carts (id uuid PRIMARY KEY);
		CREATE TABLE events AS SELECT id AS actor, id AS subject FROM accounts`)
	twitter := parseLayout(t, "twitter")
	db.doWith(migrate.Options{Skip: names("carts"), Layout: twitter, Keep: names("events.subject")}, prepare)
	is(t, db.fails(migrate.Options{Skip: names("labels")}, run, "--skip carts"), migrate.ErrWrongPhase)

	oneMore := migrate.Options{Keep: names("events.actor"), Refs: names("events.subject")}
	db.doWith(oneMore, start, run, run)
	const migrated = "accounts.id,accounts.parent_id,events.subject,labels.id"
	if got, layout := db.bigints(), db.status().Layout; got != migrated || layout != twitter.String() {
		t.Errorf("migrated %s in the layout %s", got, layout)
	}

	// Only a flag that chooses tables brings the skipped ones in.
	_ = db.fails(migrate.Options{CreatedAt: names("created_at")}, run)
	_ = db.fails(migrate.Options{Keep: names("carts.id")}, run)
	db.doWith(migrate.Options{Tables: names("carts"), Keep: names("events.actor")}, run)
	db.want("SELECT data_type FROM information_schema.columns WHERE table_name = 'carts' AND column_name = 'id'", "bigint")
}

func TestKeptColumnsStayInALaterMigration(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, twoUsers, `CREATE TABLE sessions (id uuid PRIMARY KEY); CREATE TABLE carts (id uuid PRIMARY KEY);
		INSERT INTO carts VALUES (md5('c')::uuid);
		CREATE TABLE receipts AS SELECT id AS token, id AS cart, id AS gone FROM carts`)
	keep := names("sessions.id", "receipts.token", "receipts.cart", "receipts.gone")
	db.doWith(migrate.Options{Skip: names("carts"), Keep: keep}, run)
	db.exec("ALTER TABLE receipts DROP gone")
	_ = db.fails(migrate.Options{Keep: names("carts.id")}, run, "no table with a UUID primary key")

	db.doWith(migrate.Options{Tables: names("carts"), Refs: names("receipts.cart")}, run)
	if got := db.bigints(); got != "carts.id,receipts.cart,users.id" {
		t.Errorf("migrated %s", got)
	}
}
