package bridge

import (
	"context"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"github.com/snowkey-go/snowkey/bridge/internal/find"
	"github.com/snowkey-go/snowkey/opaque"
)

// A part is a piece of a request in which UUIDs may stand.
type part struct {
	text   string
	values iter.Seq[find.Value]
	// replace puts the changed text in a copy of the request.
	replace func(copied *http.Request, text string)
}

// sealRequest returns r with sealed UUIDs in place of old ones, after one query
// at most. It changes only a copy.
func (b *Bridge) sealRequest(r *http.Request) (*http.Request, error) {
	parts := b.partsOfHead(r)
	if format := bodyFormatOf(r, b.maxBody); format != otherBody {
		body, err := readBody(r, b.maxBody)
		if err != nil {
			return nil, err
		}
		r = r.WithContext(r.Context())
		r.Body = newBody(body)
		parts = append(parts, part{body, format.values(body, b.isExemptField), replaceBody})
	}

	values, err := b.collect(parts)
	if err != nil {
		return nil, err
	}
	sealed, err := b.sealedByOld(r.Context(), values)
	if err != nil || len(sealed) == 0 {
		return r, err
	}
	copied := r.Clone(r.Context())
	copied.Trailer = r.Trailer // the server fills this one as the body is read
	for i, p := range parts {
		if text := swap(p.text, values[i], sealed); text != p.text {
			p.replace(copied, text)
		}
	}
	if copied.RequestURI != "" && *copied.URL != *r.URL {
		copied.RequestURI = copied.URL.RequestURI()
	}
	return copied, nil
}

func (b *Bridge) partsOfHead(r *http.Request) []part {
	path, query := r.URL.EscapedPath(), r.URL.RawQuery
	parts := []part{
		{path, find.InPath(path), replacePath},
		{query, find.InForm(query, b.isExemptField), func(r *http.Request, text string) { r.URL.RawQuery = text }},
	}
	addHeaders := func(names []string, values func(string) iter.Seq[find.Value]) {
		for _, name := range names {
			for i, value := range r.Header[name] {
				replace := func(r *http.Request, text string) { r.Header[name][i] = text }
				parts = append(parts, part{value, values(value), replace})
			}
		}
	}
	addHeaders(b.headers, find.InHeader)
	addHeaders(conditionalHeaders, find.Anywhere)
	return parts
}

// conditionalHeaders bring back an ETag, anywhere in which the bridge may have put an old UUID.
var conditionalHeaders = []string{"If-Match", "If-None-Match", "If-Range"}

func replacePath(r *http.Request, escaped string) {
	r.URL.Path, _ = url.PathUnescape(escaped) // it is as well formed as before
	if r.URL.RawPath != "" {
		r.URL.RawPath = escaped
	}
}

// collect returns the UUIDs of each part, and stops at the limit.
func (b *Bridge) collect(parts []part) ([][]find.Value, error) {
	values := make([][]find.Value, len(parts))
	count := 0
	for i, p := range parts {
		for value := range p.values {
			if count++; count > b.maxUUIDs {
				return nil, badRequestError{http.StatusRequestEntityTooLarge,
					fmt.Sprintf("the request holds more than %d UUIDs; send it in several parts", b.maxUUIDs)}
			}
			values[i] = append(values[i], value)
		}
	}
	return values, nil
}

// sealedByOld returns the sealed form of each of the values that is an old UUID.
func (b *Bridge) sealedByOld(ctx context.Context, values [][]find.Value) (map[string]string, error) {
	var unsealed []string
	for _, ofPart := range values {
		for _, value := range ofPart {
			if id, err := opaque.Parse(value.UUID); mayBeOld(id, err) {
				unsealed = append(unsealed, value.UUID)
			} else if err != nil {
				return nil, err
			}
		}
	}
	ids, err := b.idsOf(ctx, unsealed)
	if err != nil {
		return nil, err
	}
	sealed := map[string]string{}
	for i, id := range ids {
		if id != 0 {
			sealed[unsealed[i]] = opaque.Of(id).String()
		}
	}
	return sealed, nil
}

// swap returns text with each value that has a sealed form replaced by it.
func swap(text string, values []find.Value, sealed map[string]string) string {
	var swapped strings.Builder
	done := 0
	for _, value := range values {
		if uuid, ok := sealed[value.UUID]; ok {
			swapped.WriteString(text[done:value.Start])
			swapped.WriteString(uuid)
			done = value.End
		}
	}
	if done == 0 {
		return text
	}
	swapped.WriteString(text[done:])
	return swapped.String()
}
