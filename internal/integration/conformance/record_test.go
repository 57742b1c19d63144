package conformance_test

import (
	"maps"
	"slices"

	"github.com/google/uuid"
)

// key is a value of a migrating column. The application that makes it knows one half, and the map the other.
type key struct {
	uuid uuid.UUID
	id   int64
}

// unread stands for a value that the server has chosen, until the writer has read it back.
type unread struct{}

// row holds a value for each column: nil, a *key, an int64, a string, a time or unread. It is never changed in place.
type row map[string]any

func (r row) tag() int64 { return r["tag"].(int64) }

func (r row) values(columns []string) []any {
	return each(columns, func(name string) any { return r[name] })
}

// with returns the row with other values in some columns. No values make them NULL.
func (r row) with(columns []string, values ...any) row {
	changed := maps.Clone(r)
	for i, name := range columns {
		if changed[name] = nil; values != nil {
			changed[name] = values[i]
		}
	}
	return changed
}

// record is what one writer has committed. No other writer changes its rows.
type record map[*table][]row

func (rec record) clone() record {
	cloned := record{}
	for t, rows := range rec {
		cloned[t] = slices.Clone(rows)
	}
	return cloned
}

func (rec record) keys() []*key {
	var keys []*key
	for _, rows := range rec {
		for _, r := range rows {
			for _, value := range r {
				if k, ok := value.(*key); ok {
					keys = append(keys, k)
				}
			}
		}
	}
	return keys
}

func (rec record) find(t *table, columns []string, values []any) []row {
	return filter(rec[t], func(r row) bool {
		return slices.EqualFunc(columns, values, func(name string, value any) bool { return r[name] == value })
	})
}

// collides reports whether another row has one of a row's unique values.
func (rec record) collides(t *table, r row) bool {
	return slices.ContainsFunc(t.uniques(), func(columns []string) bool {
		values := r.values(columns)
		return values[0] != nil && values[0] != unread{} &&
			slices.ContainsFunc(rec.find(t, columns, values), func(other row) bool { return other.tag() != r.tag() })
	})
}

// put stores a row in place of the one with a tag, or deletes that one if the row is nil.
func (rec record) put(t *table, tag int64, r row) {
	rec[t] = slices.DeleteFunc(rec[t], func(other row) bool { return other.tag() == tag })
	if r != nil {
		rec[t] = append(rec[t], r)
	}
}

// outcome is what a server must make of a change.
type outcome int

const (
	accepted outcome = iota
	refused
	// unclear is for a change whose fate depends on the server, or on the order of its foreign keys.
	unclear
)

// change updates a row, or deletes it if after is nil, and does what the foreign keys then call for.
// The record is of no more use unless the change is accepted.
func (rec record) change(s *schema, t *table, before, after row) outcome {
	w := &ripple{schema: s, before: rec.clone(), after: rec, wasDeleted: map[int64]bool{}}
	w.spread(t, before, after, nil, 0)
	return w.outcome
}

// ripple is a change on its way through the foreign keys.
type ripple struct {
	*schema
	before, after record
	// wasDeleted has an entry for each row that the change has reached.
	wasDeleted map[int64]bool
	outcome    outcome
}

// reach reports whether the change comes to a row for the first time. Only deleting one twice is harmless.
func (w *ripple) reach(r row, deletes bool) bool {
	wasDeleted, again := w.wasDeleted[r.tag()]
	if again && (!wasDeleted || !deletes) {
		w.outcome = unclear
	}
	w.wasDeleted[r.tag()] = deletes
	return !again
}

func (w *ripple) spread(t *table, before, after row, updating []*table, depth int) {
	if !w.reach(before, after == nil) {
		return
	}
	// InnoDB limits the depth, and refuses to update a table twice on one path.
	if depth > 10 || slices.Contains(updating, t) {
		w.outcome = unclear
	}
	w.after.put(t, before.tag(), after)
	if after != nil {
		updating = append(slices.Clone(updating), t)
		if slices.Equal(before.values(t.primary), after.values(t.primary)) {
			return
		}
	}
	for _, l := range w.foreignKeysTo(t) {
		for _, child := range w.before.find(l.child, l.columns, before.values(t.primary)) {
			switch action := map[bool]action{true: l.onDelete, false: l.onUpdate}[after == nil]; {
			case action == setNull:
				w.spread(l.child, child, child.with(l.columns), updating, depth+1)
			case action == cascade && after == nil:
				w.spread(l.child, child, nil, updating, depth+1)
			case action == cascade:
				w.spread(l.child, child, child.with(l.columns, after.values(t.primary)...), updating, depth+1)
			case w.reach(child, false):
				w.outcome = max(w.outcome, refused)
			}
		}
	}
}
