package bridge

import (
	"context"
	"errors"
	"fmt"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// Parse reads a sealed UUID or an old one, in any spelling that [opaque.Parse]
// takes. Errors about the input match [sqltype.ErrInvalid], and that for a UUID
// which is neither kind also [opaque.ErrUnknown].
func (b *Bridge) Parse(ctx context.Context, s string) (opaque.ID, error) {
	return only(b.ParseAll(ctx, []string{s}))
}

// ParseAll is [Bridge.Parse] for many UUIDs, with one query at most. It fails
// if any of them does.
func (b *Bridge) ParseAll(ctx context.Context, texts []string) ([]opaque.ID, error) {
	ids := make([]opaque.ID, len(texts))
	var (
		unsealed []string
		places   []int // of the unsealed among the texts
	)
	for i, text := range texts {
		var err error
		if ids[i], err = opaque.Parse(text); mayBeOld(ids[i], err) {
			key, _ := sqltype.ParseKey(text) // it is a UUID
			uuid, _ := key.UUID()
			unsealed, places = append(unsealed, uuid), append(places, i)
		} else if err != nil {
			return nil, err
		}
	}
	numbers, err := b.idsOf(ctx, unsealed)
	if err != nil {
		return nil, err
	}
	for i, number := range numbers {
		if number == 0 && unsealed[i] != nilUUID {
			return nil, unknownError(unsealed[i])
		}
		ids[places[i]] = opaque.Of(number)
	}
	return ids, nil
}

// nilUUID stands for no row, unless one had it as its key.
const nilUUID = "00000000-0000-0000-0000-000000000000"

// mayBeOld reports whether a text for which opaque.Parse gave this result is worth a lookup.
func mayBeOld(id opaque.ID, err error) bool {
	return errors.Is(err, opaque.ErrUnknown) || err == nil && id == opaque.ID{}
}

// Format returns the UUID by which clients know a row: its old one if it is in
// the map, and otherwise the sealed one. A new row is in the map only once its
// transaction has committed.
func (b *Bridge) Format(ctx context.Context, id opaque.ID) (string, error) {
	return only(b.FormatAll(ctx, []opaque.ID{id}))
}

// FormatAll is [Bridge.Format] for many IDs, with one query at most.
func (b *Bridge) FormatAll(ctx context.Context, ids []opaque.ID) ([]string, error) {
	numbers := make([]sqltype.ID, len(ids))
	for i, id := range ids {
		numbers[i] = id.Number()
	}
	uuids, err := b.oldUUIDsOf(ctx, numbers)
	if err != nil {
		return nil, err
	}
	for i, uuid := range uuids {
		if uuid != "" {
			continue
		}
		sealed, err := ids[i].MarshalText()
		if err != nil {
			return nil, err
		}
		uuids[i] = string(sealed)
	}
	return uuids, nil
}

// Resolve returns the ID that a key names, in decimal or by its old UUID. It is
// for services whose clients see decimal IDs, and needs no sealing key. A UUID
// that is not in the map gives the error that it does in [Bridge.Parse].
func (b *Bridge) Resolve(ctx context.Context, key sqltype.Key) (sqltype.ID, error) {
	if id, ok := key.ID(); ok {
		return id, nil
	}
	uuid, ok := key.UUID()
	if !ok {
		return 0, fmt.Errorf("%w: the Key is unset, and names no row", sqltype.ErrInvalid)
	}
	id, err := only(b.idsOf(ctx, []string{uuid}))
	if err == nil && id == 0 {
		err = unknownError(uuid)
	}
	return id, err
}

func only[T any](values []T, err error) (T, error) {
	if err != nil {
		var none T
		return none, err
	}
	return values[0], nil
}

// An unknownError is a UUID that names no row.
type unknownError string

func (e unknownError) Error() string {
	return fmt.Sprintf("bridge: invalid ID %q: %v, old or new", string(e), opaque.ErrUnknown)
}

func (unknownError) Unwrap() []error { return []error{opaque.ErrUnknown, sqltype.ErrInvalid} }
