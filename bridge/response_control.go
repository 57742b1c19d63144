package bridge

import (
	"bufio"
	"context"
	"net"
	"net/http"
)

// These are the methods beyond http.ResponseWriter that handlers and routers look for.

// FlushError is the method that http.ResponseController looks for.
func (w *response) FlushError() error {
	if w.hijacked || w.held == nil {
		return http.ErrHijacked
	}
	if err := w.send(w.unwritten == 0); err != nil {
		return err
	}
	return http.NewResponseController(w.client).Flush()
}

func (w *response) Flush() { _ = w.FlushError() }

// Hijack first sends a status that the handler has given, as for a WebSocket.
// Nothing on the connection is rewritten.
func (w *response) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	if w.status != 0 && w.held != nil {
		if err := w.send(true); err != nil {
			return nil, nil, err
		}
	}
	conn, buffered, err := http.NewResponseController(w.client).Hijack()
	w.hijacked = w.hijacked || err == nil
	return conn, buffered, err
}

// CloseNotify is for Gin, whose Stream takes the method for granted.
func (w *response) CloseNotify() <-chan bool {
	closed := make(chan bool, 1)
	context.AfterFunc(w.ctx, func() { closed <- true })
	return closed
}

// Unwrap lets http.ResponseController set deadlines.
func (w *response) Unwrap() http.ResponseWriter { return w.client }
