package lease_test

import (
	"net"
	"sync"
	"testing"
)

// A proxy stands between a client and a test's database, on loopback.
type proxy struct {
	mu     sync.Mutex
	target string // where new connections go; if it is empty, they are refused
	state  linkState
	era    int // a connection works only in the era in which it was made
	opened []net.Conn
}

type linkState int

const (
	up     linkState = iota
	reset            // connections are closed
	silent           // connections stay open and carry nothing, even after the link is up again
)

// proxied returns d by way of a new proxy.
func (d database) proxied(t *testing.T) (database, *proxy) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	p := new(proxy)
	t.Cleanup(func() {
		_ = listener.Close()
		p.set(reset)
	})
	return d.edited(t, func(address, _, _, _ *string) {
		p.point(*address)
		go p.serve(listener)
		*address = listener.Addr().String()
	}), p
}

func (p *proxy) point(target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.target = target
}

func (p *proxy) dial() (net.Conn, error) {
	p.mu.Lock()
	target := p.target
	p.mu.Unlock()
	if target == "" {
		return nil, net.ErrClosed
	}
	return net.Dial("tcp", target)
}

func (p *proxy) set(state linkState) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = state
	p.era++
	if state == reset {
		for _, c := range p.opened {
			_ = c.Close()
		}
		p.opened = nil
	}
}

func (p *proxy) serve(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server, err := p.dial()
		if err != nil {
			_ = client.Close()
			continue
		}
		p.mu.Lock()
		p.opened = append(p.opened, client, server)
		if p.state == reset {
			_ = client.Close()
		}
		go p.copy(client, server, p.era)
		go p.copy(server, client, p.era)
		p.mu.Unlock()
	}
}

func (p *proxy) copy(dst, src net.Conn, era int) {
	defer dst.Close()
	buf := make([]byte, 16<<10)
	for {
		n, err := src.Read(buf)
		if err != nil {
			return
		}
		p.mu.Lock()
		carry := p.state == up && p.era == era
		p.mu.Unlock()
		if carry {
			_, _ = dst.Write(buf[:n]) // the other direction notices a failure
		}
	}
}
