package conformance_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/google/uuid"
)

// tagsPerWriter is the width of the range in which a writer's tags and numbers lie.
const tagsPerWriter = 1_000_000_000

// writer changes its own rows at random, as either application.
type writer struct {
	*database
	number int64
	random *rand.Rand

	// mutex guards the rest, and is held for the length of a transaction.
	mutex  sync.Mutex
	app    *app
	apps   map[shape]*app
	record record
	serial int64
	// commits counts transactions, and isShutOut is set once the cutover has refused one.
	commits   int
	isShutOut bool
}

func (w *writer) newTag() int64 {
	w.serial++
	return w.number*tagsPerWriter + w.serial
}

// newTime gives each writer a day of its own. The times are out of order, and some are equal.
func (w *writer) newTime() time.Time {
	return time.Date(2026, time.January, 1+int(w.number), 0, 0, w.random.IntN(100), 0, time.UTC)
}

func (w *writer) newUUID() (u uuid.UUID) {
	binary.BigEndian.PutUint64(u[:], w.random.Uint64()&^0xf000|0x4000)
	binary.BigEndian.PutUint64(u[8:], w.random.Uint64()>>2|1<<63)
	return u
}

func (w *writer) newValue(k kind) any {
	// It is drawn in any case, so that what follows does not depend on the application.
	u := w.newUUID()
	switch {
	case k == counter:
		return unread{}
	case k == number:
		return w.newTag()
	case k == staying:
		return u.String()
	case w.app.shape == oldShape:
		return &key{uuid: u}
	default:
		return &key{id: w.newID()}
	}
}

// fill gives each table its first rows.
func (w *writer) fill() error {
	for _, t := range w.schema.tables {
		tx := &transaction{writer: w, after: w.record.clone()}
		if !tx.insert(t, w.rows) {
			continue
		}
		if err := w.commit(tx); err != nil {
			return err
		}
	}
	return nil
}

// write commits one random transaction. Any error fails the test.
func (w *writer) write() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.isShutOut || w.t.Failed() {
		return
	}
	if err := w.commit(w.invent()); err != nil {
		w.t.Errorf("writer %d of the %s application, during %s: %v", w.number, w.app.shape, w.tally.now(), err)
	}
}

func (w *writer) commit(tx *transaction) error {
	err := w.app.commit(tx.statements)
	for w.mayRetry(err) {
		pause()
		err = w.app.commit(tx.statements)
	}
	w.tally.add(1, 0)
	switch failure := w.classify(err); {
	case failure == closedByCutover && w.app.shape == oldShape && w.isCuttingOver.Load():
		w.isShutOut = true
		return nil
	case tx.outcome == refused && failure == stillReferredTo:
		return nil
	case err != nil:
		return err
	case tx.outcome == refused:
		return fmt.Errorf("no foreign key refused %s", tx.statements[len(tx.statements)-1].sql)
	}
	w.record = tx.after
	w.commits++
	return errors.Join(each(w.schema.tables, func(t *table) error { return w.app.readBack(t, w.record) })...)
}

// mayRetry accepts a deadlock. Writers that take turns with the migration also accept what only another
// test's DDL can then have caused: see aloneOnEachBackend.
func (w *writer) mayRetry(err error) bool {
	if w.classify(err) == deadlock {
		w.tally.add(0, 1)
		return true
	}
	return w.classify(err) == preparedTooOften && !w.isLive
}

// learn completes the record's keys from the map. A pair that it knows already must not have changed.
func (w *writer) learn(m pairs) error {
	for _, k := range w.record.keys() {
		found := key{k.uuid, m.ids[k.uuid]}
		if k.uuid == uuid.Nil {
			found = key{m.uuids[k.id], k.id}
		}
		if found.uuid == uuid.Nil || found.id == 0 || k.id != 0 && k.id != found.id {
			return fmt.Errorf("the map has %v for the key %v", found, *k)
		}
		// Other writers may be reading the half that is known.
		if k.id == 0 {
			k.id = found.id
		} else if k.uuid == uuid.Nil {
			k.uuid = found.uuid
		}
	}
	return nil
}

// become makes the writer a part of an application, which must see what it has written so far.
func (w *writer) become(s shape) {
	w.t.Helper()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.stopIfFailed()
	m := w.pairs()
	check(w.t, errors.Join(w.idle.learn(m), w.learn(m)))
	if w.apps[s] == nil {
		w.apps[s] = w.connectApp(s)
	}
	for _, a := range []*app{w.app, w.apps[s]} {
		for _, t := range w.schema.tables {
			check(w.t, a.compare(t, w.record[t], w.number*tagsPerWriter, (w.number+1)*tagsPerWriter))
		}
	}
	w.app, w.isShutOut = w.apps[s], false
}

func (w *writer) progress() (commits int, isShutOut bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.commits, w.isShutOut
}
