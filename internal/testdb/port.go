package testdb

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
)

// Servers take ports below the range that the kernel gives to clients, so that
// no connection takes a port while its server is starting or down.
const (
	firstPort = 20000
	portCount = 5000
)

var claims struct {
	sync.Mutex
	held []net.Listener
}

// freePort returns a port that nothing listens on. To keep other test binaries
// off it, it holds the port's twin in the next range until this one exits.
func freePort() (int, error) {
	var err error
	for range 100 {
		port := firstPort + rand.N(portCount)
		var claim, probe net.Listener
		if claim, err = listen(port + portCount); err != nil {
			continue
		}
		claims.Lock()
		claims.held = append(claims.held, claim)
		claims.Unlock()
		if probe, err = listen(port); err == nil {
			return port, probe.Close()
		}
	}
	return 0, fmt.Errorf("find a free port: %w", err)
}

func listen(port int) (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", fmt.Sprintf("127.0.0.1:%d", port))
}
