package bridge

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/snowkey-go/snowkey/bridge/internal/find"
)

// maxHeld is how much of a body is held back at most. A response of up to that
// size takes one query, after its handler has returned its own connection, and can
// still become a 503.
const maxHeld = 1 << 20

var heldBuffers = sync.Pool{New: func() any { return new([]byte) }}

// A response is the http.ResponseWriter that a wrapped handler gets.
type response struct {
	ctx    context.Context
	client http.ResponseWriter
	lookup oldUUIDLookup

	header     http.Header // the handler's own
	status     int         // 0 until the handler has given one
	statusHead http.Header // the header as it was then
	held       *[]byte     // of the body
	unwritten  int64       // of the declared Content-Length; negative if there is none

	begun     bool  // the client has been given the status and the header
	text      bool  // the body is rewritten; known once begun
	hijacked  bool  // the handler has taken the connection
	lookupErr error // ends the response
}

func newResponse(ctx context.Context, client http.ResponseWriter, lookup oldUUIDLookup) *response {
	held, _ := heldBuffers.Get().(*[]byte)
	return &response{ctx: ctx, client: client, lookup: lookup, header: client.Header().Clone(), held: held, unwritten: -1}
}

func (w *response) Header() http.Header { return w.header }

func (w *response) WriteHeader(status int) {
	switch informational := status >= 100 && status < 200 && status != http.StatusSwitchingProtocols; {
	case w.status != 0:
	case informational:
		if header := w.header.Clone(); w.unseal(header, nil, nil) {
			w.sendHead(status, header)
		}
	default:
		w.status, w.statusHead = status, w.header.Clone()
		if length, err := strconv.ParseInt(w.header.Get("Content-Length"), 10, 64); err == nil {
			w.unwritten = length
		}
	}
}

func (w *response) Write(p []byte) (int, error) {
	if w.hijacked {
		return 0, http.ErrHijacked
	}
	if w.held == nil {
		return 0, http.ErrHandlerTimeout // its handler has returned
	}
	w.WriteHeader(http.StatusOK)
	if w.unwritten >= 0 {
		if int64(len(p)) > w.unwritten { // the server would refuse all that is held with it
			return 0, http.ErrContentLength
		}
		w.unwritten -= int64(len(p))
	}
	written := 0
	for w.lookupErr == nil {
		if w.begun && !w.text {
			n, err := w.client.Write(p[written:])
			return written + n, err
		}
		n := min(len(p)-written, maxHeld-len(*w.held))
		*w.held = append(*w.held, p[written:written+n]...)
		if written += n; written == len(p) {
			return written, nil
		}
		if err := w.send(false); err != nil {
			return written, err
		}
	}
	return written, w.lookupErr
}

// send passes on what is held. Unless that is the last of the body, it keeps an
// end that may be the start of a UUID.
func (w *response) send(last bool) error {
	if w.lookupErr != nil {
		return w.lookupErr
	}
	w.WriteHeader(http.StatusOK)
	body := *w.held
	var header http.Header
	if !w.begun {
		header, w.text = w.statusHead, w.hasTextBody(body)
	}
	var found []find.Sealed
	settled := len(body)
	if w.text {
		found = find.AllSealed(body)
		if !last {
			settled = find.Settled(body, found)
		}
	}
	if !w.unseal(header, body, found) {
		return w.lookupErr
	}
	if !w.begun {
		w.begun = true
		w.sendHead(w.status, header)
	}
	var err error
	if settled > 0 {
		_, err = w.client.Write(body[:settled])
	}
	unsettled := copy(body, body[settled:])
	*w.held = body[:unsettled]
	return err
}

// hasTextBody goes by the body's start if the type is not given, as net/http does.
func (w *response) hasTextBody(start []byte) bool {
	contentType := w.statusHead.Get("Content-Type")
	if contentType == "" {
		contentType = http.DetectContentType(start)
	}
	// Middleware outside the bridge may have declared an encoding that it has yet to apply.
	compressed := isCompressed(w.statusHead) && !isCompressed(w.client.Header())
	return isText(mediaTypeOf(contentType)) && !compressed
}

func (w *response) unseal(header http.Header, body []byte, found []find.Sealed) bool {
	if w.lookupErr == nil {
		// The handler's work is done, and its deadline must not turn that into a 503.
		w.lookupErr = unseal(context.WithoutCancel(w.ctx), w.lookup, header, body, found)
	}
	return w.lookupErr == nil
}

func (w *response) sendHead(status int, header http.Header) {
	clear(w.client.Header())
	maps.Copy(w.client.Header(), header)
	w.client.WriteHeader(status)
}

// finish sends the rest once the handler has returned. It returns only the error
// of a lookup: a client that has gone needs no answer.
func (w *response) finish() error {
	defer func() {
		*w.held = (*w.held)[:0]
		heldBuffers.Put(w.held)
		w.held = nil
	}()
	if w.hijacked {
		return nil
	}
	_ = w.send(true)
	if trailers := w.trailers(); w.unseal(trailers, nil, nil) {
		maps.Copy(w.client.Header(), trailers)
	}
	return w.lookupErr
}

// trailers returns those that the handler has declared, or set with net/http's prefix.
func (w *response) trailers() http.Header {
	var declared []string
	for _, list := range w.statusHead.Values("Trailer") {
		for name := range strings.SplitSeq(list, ",") {
			declared = append(declared, http.CanonicalHeaderKey(strings.TrimSpace(name)))
		}
	}
	trailers := http.Header{}
	for name, values := range w.header {
		if strings.HasPrefix(name, http.TrailerPrefix) || slices.Contains(declared, name) {
			trailers[name] = slices.Clone(values)
		}
	}
	return trailers
}
