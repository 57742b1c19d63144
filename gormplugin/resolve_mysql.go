package gormplugin

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// resolveOnMySQL looks in the table that has the rows, which a migration may have put behind a view.
func (u *upsert) resolveOnMySQL(affected int64) error {
	indexes, err := readMySQLIndexes(u.query())
	if err != nil {
		return catalogError(u.stmt, err)
	}
	if len(indexes) > 0 {
		return u.resolveInTable(indexes, affected)
	}
	if u.beneath, err = findBeneath(u.stmt); err == nil && u.beneath != "" {
		indexes, err = readMySQLIndexes(u.query())
	}
	if err != nil {
		return catalogError(u.stmt, err)
	}
	return u.resolveInInnoDB(indexes, u.query(), affected)
}

// resolveInTable tries again if finalize has put a view in the place of the table that has these indexes.
// It can do so between two statements outside a transaction, or after a transaction's snapshot, from
// which MySQL reads its catalog.
func (u *upsert) resolveInTable(indexes []index, affected int64) error {
	all, described := slices.Clone(u.pending), u.query()
	err := u.resolveInInnoDB(slices.Clone(indexes), u.query(), affected)
	if !isHintRefused(err) {
		return err
	}
	if u.beneath = guessBeneath(u.stmt); u.beneath == "" {
		return err
	}
	if _, hasSnapshot := u.stmt.ConnPool.(gorm.TxCommitter); !hasSnapshot {
		described = u.query()
	}
	u.pending = all
	return u.resolveInInnoDB(indexes, described, affected)
}

// resolveInInnoDB is resolve for InnoDB, where a lookup must leave the caller's
// transaction as it found it. Two things would not:
//
//   - A plain SELECT opens the transaction's snapshot. Later reads would be stale,
//     and with innodb_snapshot_isolation later writes would fail. So lookups lock.
//   - Locking an absent key blocks the inserts of every newer ID. So a row is
//     looked up by its own key first only if that key is likely to be stored.
func (u *upsert) resolveInInnoDB(indexes []index, described query, affected int64) error {
	own := u.identity()
	if !u.conflict.ignore && u.collidesOnlyOnIDs(indexes, own) {
		return nil
	}
	if err := u.ignoreSnapshot(); err != nil {
		return err
	}

	var postponed []int
	own.name = nameOfIndex(indexes, own.keys)
	own.lock = own.name != "" // with no index, the lookup would lock the whole table
	// MySQL counts 1 for an inserted row, and 0 or 2 for one that collided.
	if own.lock && affected != int64(len(u.rows)) {
		postponed, u.pending = u.splitByNewID(own)
	}
	if len(u.pending) > 0 {
		if _, err := u.settle(nil, own); err != nil {
			return err
		}
	}
	u.pending = append(u.pending, postponed...)
	if len(u.pending) == 0 {
		return nil
	}
	slices.Sort(u.pending)

	columns, err := readMySQLColumns(described)
	if err != nil {
		return catalogError(u.stmt, err)
	}
	others := slices.DeleteFunc(indexes, func(idx index) bool { return idx.name == own.name })
	own.lock = true
	return u.search(others, columns, own)
}

// collidesOnlyOnIDs reports whether every unique index includes the row's identity
// and its IDs. Any row that it collided with then has the IDs that were sent.
func (u *upsert) collidesOnlyOnIDs(indexes []index, own index) bool {
	needed := slices.Clone(own.keys)
	for _, field := range u.fields {
		needed = append(needed, u.stmt.Quote(field.DBName))
	}
	lacksOne := func(idx index) bool { return !includesKeys(idx, needed) }
	return len(indexes) > 0 && !slices.ContainsFunc(indexes, lacksOne) // a view has no indexes
}

// nameOfIndex returns the name of the index on exactly these keys, or "".
func nameOfIndex(indexes []index, keys []string) string {
	for _, idx := range indexes {
		if len(idx.keys) == len(keys) && includesKeys(idx, keys) {
			return idx.name
		}
	}
	return ""
}

func includesKeys(idx index, keys []string) bool {
	for _, key := range keys {
		if !slices.ContainsFunc(idx.keys, func(other string) bool { return strings.EqualFold(other, key) }) {
			return false
		}
	}
	return true
}

// splitByNewID parts the pending rows whose identity holds an ID that the plugin
// has just generated from those whose identity the caller chose.
func (u *upsert) splitByNewID(own index) (generated, chosen []int) {
	isNew := map[sqltype.ID]bool{}
	for _, s := range assignmentOf(u.stmt).slots {
		isNew[s.id] = slices.Contains(own.keys, u.stmt.Quote(s.field.DBName))
	}
	for _, n := range u.pending {
		if slices.ContainsFunc(u.fields, func(f *schema.Field) bool { return isNew[u.sent(n, f)] }) {
			generated = append(generated, n)
		} else {
			chosen = append(chosen, n)
		}
	}
	return generated, chosen
}

// ignoreSnapshot lets the lookups of an INSERT IGNORE read a row that is newer
// than the transaction's snapshot. MariaDB lets that INSERT skip such a row, but
// with innodb_snapshot_isolation would end the transaction for locking it.
func (u *upsert) ignoreSnapshot() error {
	if !u.conflict.ignore {
		return nil
	}
	// MySQL and older MariaDB lack the variable, and would refuse to set it.
	err := newQuery(u.stmt).with("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'").each(func(*sql.Rows) error {
		u.prefix = "SET STATEMENT innodb_snapshot_isolation = OFF FOR "
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: read the server's settings: %w", ErrUpsert, err)
	}
	return nil
}

// lockClause asks for the kind of lock that the INSERT holds already. Two
// transactions that both asked for a stronger one would deadlock.
func (u *upsert) lockClause() string {
	if u.conflict.ignore {
		return "LOCK IN SHARE MODE"
	}
	return "FOR UPDATE"
}
