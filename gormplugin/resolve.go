package gormplugin

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/schema"

	"github.com/snowkey-go/snowkey/sqltype"
)

// ErrUpsert matches the error from an upsert whose stored row could not be
// told for certain, and so neither could its ID.
var ErrUpsert = errors.New("cannot tell which row the upsert hit")

// resolve asks the database, cheapest question first. Each is one query for
// the whole batch, and most upserts need only the first.
func (u *upsert) resolve(affected int64) error {
	if u.stmt.Name() == mysql {
		return u.resolveOnMySQL(affected)
	}
	read, ok := catalogs[u.stmt.Name()]
	if !ok {
		return unsupportedDatabaseError(u.stmt)
	}
	if first, ok := u.firstGuess(); ok {
		if _, err := u.settle(nil, first); err != nil || len(u.pending) == 0 {
			return err
		}
	}
	indexes, columns, err := read(u.stmt)
	if err != nil {
		return catalogError(u.stmt, err)
	}
	return u.search(indexes, columns, u.identity())
}

func unsupportedDatabaseError(stmt *gorm.Statement) error {
	return fmt.Errorf("%w: that needs PostgreSQL, MySQL, MariaDB or SQLite, not %s; "+
		"find the row first, and update it by its ID", ErrUpsert, stmt.Name())
}

func catalogError(stmt *gorm.Statement, err error) error {
	return fmt.Errorf("%w: read the indexes and columns of %s: %w", ErrUpsert, stmt.Table, err)
}

// search looks for the pending rows in each index that they may have collided
// on, and then by their own identity.
func (u *upsert) search(indexes []index, columns []column, own index) error {
	var candidates []index
	for _, idx := range indexes {
		if u.conflict.covers(idx, columns) && (!idx.primary || !u.plan.keyed) {
			candidates = append(candidates, u.withinKey(idx))
		}
	}
	ambiguous, err := u.settle(columns, candidates...)
	if err != nil || len(u.pending) == 0 {
		return err
	}
	if len(ambiguous) > 0 {
		return fmt.Errorf("%w: row %d collides with several stored rows, on different unique indexes; "+
			"name one in OnConflict (MySQL cannot), or update the row by its ID", ErrUpsert, ambiguous[0])
	}
	// Last, and only for what is left: on MySQL, locking an absent key blocks inserts.
	if _, err := u.settle(nil, own); err != nil || len(u.pending) == 0 {
		return err
	}
	return fmt.Errorf("%w: row %d was not inserted, and no visible row of %s has its unique values; "+
		"keep DoUpdates off the conflict columns, or update the row by its ID", ErrUpsert, u.pending[0], u.stmt.Table)
}

// settle gives each pending row that matches one stored row that row's IDs,
// and returns those that match several.
func (u *upsert) settle(columns []column, indexes ...index) (ambiguous []int, err error) {
	found := map[int][]sqltype.ID{}
	several := map[int]bool{}
	for _, idx := range indexes {
		err := u.match(idx, columns, func(n int, ids []sqltype.ID) {
			if other, ok := found[n]; ok && !slices.Equal(other, ids) {
				several[n] = true
			}
			found[n] = ids
		})
		if err != nil {
			return nil, fmt.Errorf("%w: look it up: %w", ErrUpsert, err)
		}
	}
	var left []int
	for _, n := range u.pending {
		if ids, ok := found[n]; !ok || several[n] {
			left = append(left, n)
		} else if err := u.adopt(n, ids); err != nil {
			return nil, err
		}
	}
	u.pending = left
	return slices.Sorted(maps.Keys(several)), nil
}

func (u *upsert) adopt(n int, ids []sqltype.ID) error {
	for i, field := range u.fields {
		if ids[i] == u.sent(n, field) {
			continue
		}
		if err := u.rows[n].checkSettable(field); err != nil {
			return err
		}
		u.rows[n].set(field, ids[i])
	}
	return nil
}

// firstGuess returns a lookup that needs no catalog, and whose matches are right.
func (u *upsert) firstGuess() (index, bool) {
	target := u.conflict.plainColumns()
	if len(target) > 0 && !slices.ContainsFunc(target, func(name string) bool { return u.position(name) < 0 }) {
		return u.withinKey(u.indexOn(target)), true
	}
	// With a target, a key that the caller chose may belong to a row other
	// than the one that was hit.
	fresh := u.plan.keyed && len(assignmentOf(u.stmt).slots) == len(u.rows)*len(u.fields)
	return u.identity(), fresh || !u.conflict.targeted()
}

// identity finds a row as it was sent: by its primary key, or by an ID if the
// database chose the key.
func (u *upsert) identity() index {
	model := u.stmt.Schema
	unknown := func(f *schema.Field) bool {
		leftToDatabase := f.HasDefaultValue && f.DefaultValueInterface == nil && !slices.Contains(u.fields, f)
		return u.position(f.DBName) < 0 || leftToDatabase
	}
	if len(model.PrimaryFields) == 0 || slices.ContainsFunc(model.PrimaryFields, unknown) {
		return u.indexOn([]string{u.fields[0].DBName})
	}
	return u.indexOn(model.PrimaryFieldDBNames)
}

func (u *upsert) indexOn(names []string) index {
	var idx index
	for _, name := range names {
		idx.keys = append(idx.keys, u.stmt.Quote(name))
	}
	return idx
}

// withinKey narrows idx to the rest of a composite key. The ID of another
// tenant's row would make a key that no row has.
func (u *upsert) withinKey(idx index) index {
	for _, field := range u.stmt.Schema.PrimaryFields {
		if u.plan.keyed && !slices.Contains(u.fields, field) && u.position(field.DBName) >= 0 {
			idx.keys = append(slices.Clip(idx.keys), u.stmt.Quote(field.DBName))
		}
	}
	return idx
}
