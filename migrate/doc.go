// Package migrate moves a live PostgreSQL database, version 15 to 18, from UUID keys to Snowflake
// keys. It needs the tables' owner, and no superuser or extension. The command "snowkey migrate"
// is a thin layer over it. For MySQL and MariaDB, package mysqlmigrate returns a [Migrator] with the
// same steps, and says how they work there.
//
// # Why no row is lost
//
// Each migrating column gets a bigint twin. One table, snowkey.map, pairs every UUID with one ID,
// and both of its columns are unique. A trigger completes each written pair from the map, or adds
// it there, in the writer's own transaction. Parent and child ask the same map, so they agree
// whichever is written first, and neither shape of application can write a row that the other
// cannot read. Rows are never copied: the cutover and its rollback only exchange the columns' names
// and what is bound to them. Where that goes in pieces, each foreign key and each policy is replaced
// within one transaction, so none is ever missing. No UUID column is dropped before Finalize, which
// verifies every row first.
//
// # Why no ID repeats
//
// Old rows take the layout's top node, and rows inserted without an ID take the one below it, from
// snowkey.next_id(). Package lease never hands out those two. Old rows are numbered in one
// statement that steps over the IDs already in the map, and next_id draws from a sequence that
// never goes back.
//
// # Why it can be killed
//
// A step commits together with the record that it is finished, or can safely be done twice. The
// records and the plan are in the schema snowkey, and an advisory lock admits one command at a time.
package migrate
