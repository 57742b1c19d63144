package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"strconv"
	"strings"

	"github.com/snowkey-go/snowkey/bridge/internal/find"
)

// A bodyFormat is what a request says of its body.
type bodyFormat int

const (
	otherBody bodyFormat = iota // left unread
	jsonBody
	formBody
	untypedBody
)

func bodyFormatOf(r *http.Request, limit int64) bodyFormat {
	if r.Body == nil || r.Body == http.NoBody || isCompressed(r.Header) {
		return otherBody
	}
	switch mediaType := mediaTypeOf(r.Header.Get("Content-Type")); {
	case isJSON(mediaType):
		return jsonBody
	case mediaType == formType:
		return formBody
	case mediaType == "" && r.ContentLength > 0 && r.ContentLength <= limit: // or else it may be an upload
		return untypedBody
	}
	return otherBody
}

// values yields the body's UUIDs. Most handlers decode JSON whatever the request
// calls it, so clients have got away with no type, and with curl's default one.
func (f bodyFormat) values(body string, exempt func(field string) bool) iter.Seq[find.Value] {
	switch {
	case f == jsonBody, json.Valid([]byte(body)):
		return find.InJSON(body, exempt)
	case f == formBody:
		return find.InForm(body, exempt)
	}
	return func(func(find.Value) bool) {}
}

func readBody(r *http.Request, limit int64) (string, error) {
	tooLarge := func(limit int64) error {
		return badRequestError{http.StatusRequestEntityTooLarge,
			fmt.Sprintf("the request's body is longer than %d bytes; send it in several parts", limit)}
	}
	if r.ContentLength > limit {
		return "", tooLarge(limit)
	}
	var body strings.Builder
	_, err := io.Copy(&body, http.MaxBytesReader(nil, r.Body, limit))
	if exceeded, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return "", tooLarge(exceeded.Limit)
	}
	if err != nil {
		return "", badRequestError{http.StatusBadRequest, "the request's body could not be read to its end"}
	}
	return body.String(), nil
}

func newBody(text string) io.ReadCloser { return io.NopCloser(strings.NewReader(text)) }

// replaceBody also sets the length, which changes if a UUID was written with escapes.
func replaceBody(r *http.Request, text string) {
	r.Body, r.GetBody = newBody(text), nil
	if r.ContentLength > 0 {
		r.ContentLength = int64(len(text))
	}
	if r.Header.Get("Content-Length") != "" {
		r.Header.Set("Content-Length", strconv.Itoa(len(text)))
	}
}
