package bridge

import (
	"errors"
	"net/http"
	"time"

	"github.com/snowkey-go/snowkey/opaque"
)

// Wrap returns a handler that gives next sealed UUIDs for old ones, and clients
// old UUIDs for sealed ones. Put it around the router, and inside any middleware
// that compresses responses.
//
// In a request it swaps only whole values: a path segment, a query or form value
// or an item of a comma list there, a JSON string or key. Text that mentions a
// UUID stays as it was sent. In a response it swaps wherever a sealed UUID stands
// in a header or a text body. Uploads, binary and compressed bodies are left alone.
//
// If a lookup fails the answer is 503, or, when part of the response has been
// sent, the connection is broken off.
func (b *Bridge) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if b.isExemptRoute(r) {
			next.ServeHTTP(w, r)
			return
		}
		sealed, err := b.sealRequest(r)
		if err != nil {
			b.refuse(w, r, err)
			return
		}
		defer removeUploads(sealed, r)
		if b.sealedOutput {
			next.ServeHTTP(w, sealed)
			return
		}
		response := newResponse(r.Context(), w, b.oldUUIDsOf)
		next.ServeHTTP(response, sealed)
		if err := response.finish(); err != nil && response.begun {
			b.breakOff(w, r, err)
		} else if err != nil {
			b.refuse(w, r, err)
		}
	})
}

// removeUploads deletes the temporary files of a form that the handler has parsed.
// The server knows only those of the original request.
func removeUploads(copied, original *http.Request) {
	if form := copied.MultipartForm; form != nil && original.MultipartForm == nil {
		_ = form.RemoveAll()
	}
}

// A badRequestError is the client's fault, so the client is told its text.
type badRequestError struct {
	status int
	text   string
}

func (e badRequestError) Error() string { return e.text }

// refuse answers in the handler's place.
func (b *Bridge) refuse(w http.ResponseWriter, r *http.Request, err error) {
	b.log.WarnContext(r.Context(), "snowkey: the bridge failed a request", "method", r.Method, "error", err)
	var bad badRequestError
	switch {
	case errors.As(err, &bad):
		http.Error(w, bad.text, bad.status)
	case errors.Is(err, opaque.ErrNoKey):
		http.Error(w, err.Error(), http.StatusInternalServerError)
	default: // the cause may name the database
		http.Error(w, "IDs cannot be looked up at the moment", http.StatusServiceUnavailable)
	}
}

// breakOff keeps a client from taking the part that it has for the whole.
func (b *Bridge) breakOff(w http.ResponseWriter, r *http.Request, err error) {
	b.log.WarnContext(r.Context(), "snowkey: the bridge broke off a response", "method", r.Method, "error", err)
	// A deadline works even under middleware that recovers from panics.
	if http.NewResponseController(w).SetWriteDeadline(time.Unix(1, 0)) == nil {
		return
	}
	if r.Context().Value(http.ServerContextKey) != nil {
		panic(http.ErrAbortHandler) // net/http's own way, which its server catches
	}
}
