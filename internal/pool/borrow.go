package pool

import (
	"context"
	"database/sql"
	"time"
)

// patience is how long a borrower waits its turn like anyone else. A pool that is
// merely busy should not cost a new connection each time.
const patience = 50 * time.Millisecond

// A Borrower takes connections for a moment. It is safe for concurrent use, and
// goes beyond the pool's limit for one caller at a time.
type Borrower struct {
	db    *sql.DB
	spare chan struct{} // holds a token while a caller has the place beyond the limit
}

// NewBorrower returns a borrower from db.
func NewBorrower(db *sql.DB) *Borrower { return &Borrower{db: db, spare: make(chan struct{}, 1)} }

// Use lends a connection to use.
func (b *Borrower) Use(ctx context.Context, use func(*sql.Conn) error) error {
	conn, hasSpare, err := b.queue(ctx)
	if hasSpare {
		defer func() { <-b.spare }()
		if err != nil {
			p := join(b.db)
			defer p.leave()
			conn, err = jumpQueue(ctx, p)
		}
	}
	if err != nil {
		return err
	}
	defer conn.Close()
	return use(conn)
}

// queue waits for a connection. Once its patience is over it waits for the spare
// place too, and gives up on the connection if that comes first.
func (b *Borrower) queue(ctx context.Context) (conn *sql.Conn, hasSpare bool, err error) {
	if b.db.Stats().MaxOpenConnections == 0 {
		conn, err = b.db.Conn(ctx)
		return conn, false, err
	}
	queueing, stopQueueing := context.WithCancel(ctx)
	gotSpare := make(chan bool, 1)
	timer := time.AfterFunc(patience, func() {
		select {
		case b.spare <- struct{}{}:
			stopQueueing()
			gotSpare <- true
		case <-queueing.Done():
			gotSpare <- false
		}
	})
	conn, err = b.db.Conn(queueing)
	stopQueueing()
	return conn, !timer.Stop() && <-gotSpare, err
}

// jumpQueue tries again and again, because another caller can take the place
// first. Each try is longer, to let a slow dial finish.
func jumpQueue(ctx context.Context, p *Pool) (*sql.Conn, error) {
	for limit := 4 * patience; ; limit *= 2 {
		try, cancel := context.WithTimeout(ctx, limit)
		conn, err := p.Connect(try)
		timedOut := try.Err() != nil && ctx.Err() == nil
		cancel()
		if err == nil || !timedOut {
			return conn, err
		}
	}
}
