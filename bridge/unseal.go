package bridge

import (
	"context"
	"net/http"

	"github.com/snowkey-go/snowkey/bridge/internal/find"
	"github.com/snowkey-go/snowkey/sqltype"
)

// An oldUUIDLookup returns the old UUID of each ID, or "" if it has none.
type oldUUIDLookup func(context.Context, []sqltype.ID) ([]string, error)

// unseal writes old UUIDs over the sealed ones in a header, and over those found
// in a body, with one lookup. Both kinds have one length, so nothing moves.
func unseal(ctx context.Context, lookup oldUUIDLookup, header http.Header, body []byte, inBody []find.Sealed) error {
	ids := make([]sqltype.ID, 0, len(inBody))
	places := make([][]byte, 0, len(inBody))
	add := func(text []byte, found []find.Sealed) {
		for _, sealed := range found {
			ids = append(ids, sealed.ID)
			places = append(places, text[sealed.Start:sealed.Start+find.UUIDLen])
		}
	}
	add(body, inBody)

	copies := map[*string][]byte{} // of header values, which cannot be written over
	for _, values := range header {
		for i, value := range values {
			if len(value) >= find.UUIDLen {
				text := []byte(value)
				copies[&values[i]] = text
				add(text, find.AllSealed(text))
			}
		}
	}

	uuids, err := lookup(ctx, ids)
	if err != nil {
		return err
	}
	for i, uuid := range uuids {
		copy(places[i], uuid)
	}
	for value, text := range copies {
		*value = string(text)
	}
	return nil
}
