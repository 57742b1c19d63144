package testdb

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

// replication is how one kind of server streams to a standby.
type replication struct {
	primarySettings, standbySettings []string

	follow   []string // on the standby; they take the primary's {host} and {port}
	position string   // on the primary: how far it has written
	reached  string   // on the standby: whether it has applied a position
	stop     []string
	stopped  string // whether the standby has stopped receiving
	promote  []string
}

// A Pair is a primary, and a standby that follows it asynchronously. Both are
// for one test alone, and are removed when it ends.
type Pair struct{ Primary, Standby *Server }

// StartPostgresPair starts PostgreSQL with streaming replication.
func StartPostgresPair(tb testing.TB) Pair {
	tb.Helper()
	return startPair(tb, postgresEngine)
}

// StartMySQLPair starts MySQL or MariaDB with replication by GTID. The DSNs name
// no database.
func StartMySQLPair(tb testing.TB) Pair {
	tb.Helper()
	return startPair(tb, mysqlEngine)
}

func startPair(tb testing.TB, e engine) Pair {
	tb.Helper()
	primary := startFor(tb, e, order{settings: e.replication.primarySettings})
	standby := startFor(tb, e, order{settings: e.replication.standbySettings, primary: primary})
	host, port, _ := net.SplitHostPort(addressFor(standby.host, primary.host))
	for _, statement := range e.replication.follow {
		standby.mustRun(strings.NewReplacer("{host}", host, "{port}", port).Replace(statement))
	}
	return Pair{primary, standby}
}

// Lag lets the standby catch up, and then keeps every later commit from it.
func (p Pair) Lag() {
	p.Standby.tb.Helper()
	r := p.Standby.engine.replication
	var position string
	p.Primary.must(p.Primary.engine.exec(p.Primary.dsn, r.position, &position))
	p.Standby.waitUntil(fmt.Sprintf(r.reached, position))
	p.Standby.mustRun(r.stop...)
	p.Standby.waitUntil(r.stopped)
}

// Promote makes a lagging standby writable. It leaves the former primary as it is.
func (p Pair) Promote() {
	p.Standby.tb.Helper()
	p.Standby.mustRun(p.Standby.engine.replication.promote...)
}

func (s *Server) must(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatalf("testdb: %s: %v", s.engine.name, err)
	}
}

func (s *Server) mustRun(statements ...string) {
	s.tb.Helper()
	for _, statement := range statements {
		s.must(s.engine.exec(s.dsn, statement))
	}
}

func (s *Server) waitUntil(condition string) {
	s.tb.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		var met bool
		if s.must(s.engine.exec(s.dsn, condition, &met)); met {
			return
		}
	}
	s.must(errors.New("gave up waiting for " + condition))
}
