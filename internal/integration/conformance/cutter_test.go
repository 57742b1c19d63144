package conformance_test

import (
	"context"
	"net"
	"regexp"
	"sync/atomic"

	"github.com/snowkey-go/snowkey/migrate"
)

// cutter stands between a command and MySQL. It lets the server finish a statement, and then cuts every
// connection before the command has heard the answer.
type cutter struct {
	network string
	stop    func(point) bool
	step    string
	isCut   atomic.Bool
}

func (c *cutter) report(p migrate.Progress) { c.step = p.Title }

func (c *cutter) dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, c.network, address)
	if err != nil {
		return nil, err
	}
	return &cutConn{Conn: conn, cutter: c}, nil
}

type cutConn struct {
	net.Conn
	*cutter
}

// change matches the packet of a statement that changes something for good. Byte 3 marks a query.
var change = regexp.MustCompile(
	`^\x00\x03(ALTER|COMMIT|DELETE|INSERT|RENAME|REPLACE|UPDATE|(CREATE|DROP) ([^T]|TABLE|TRIGGER))`)

// data matches what varies from one attempt to the next: the plan's estimates, and the rows of a batch.
var data = regexp.MustCompile(`(?s)(\(\d|\(X'|\('plan'|\('percent', '[1-9]|BETWEEN).*`)

func (c *cutConn) Write(packet []byte) (int, error) {
	if c.isCut.Load() {
		return 0, net.ErrClosed
	}
	// A packet begins with three bytes of length, its number in the exchange, and its kind.
	if !change.Match(packet[3:]) || !c.stop(point{c.step, data.ReplaceAllString(string(packet[5:]), "")}) {
		return c.Conn.Write(packet)
	}
	n, err := c.Conn.Write(packet)
	if err == nil {
		_, err = c.Read(make([]byte, 1))
	}
	c.isCut.Store(true)
	_ = c.Close()
	return n, err
}
