package opaque

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"fmt"
	"strings"
	"sync/atomic"
)

const (
	keyDigits = 64
	// Each key lengthens the refusal of a UUID that is not ours.
	maxKeys = 16
	// keyPadding is what surrounds a key in a secret's file or an env file.
	keyPadding = " \t\r\n\ufeff\"'"
)

// processKeys is global because MarshalText and its like take no context.
var processKeys atomic.Pointer[[]cipher.Block]

// SetKeys sets the keys of the whole process: up to 16, split by commas, each
// of 64 hex digits as `snowkey keygen` prints them. The first seals, and all of
// them open. Changing the first changes every UUID, so keep the former key in
// the list for as long as clients hold its UUIDs.
//
// It is safe to call at any time. An error leaves the keys as they were, and
// never quotes one.
func SetKeys(keys string) error {
	if strings.Trim(keys, keyPadding) == "" {
		return fmt.Errorf("%w; the text given to SetKeys is empty", ErrNoKey)
	}
	count := strings.Count(keys, ",") + 1
	if count > maxKeys {
		return fmt.Errorf("opaque: %d keys are listed, and the limit is %d; drop the oldest", count, maxKeys)
	}
	blocks := make([]cipher.Block, count)
	for i, text := range strings.Split(keys, ",") {
		var err error
		if blocks[i], err = parseKey(strings.Trim(text, keyPadding)); err != nil {
			return fmt.Errorf("opaque: key %d of %d %w; want %d hex digits for each, as `snowkey keygen` prints them, "+
				"with commas between keys", i+1, count, err, keyDigits)
		}
	}
	processKeys.Store(&blocks)
	return nil
}

func parseKey(text string) (cipher.Block, error) {
	if len(text) != keyDigits {
		return nil, fmt.Errorf("has %d characters", len(text))
	}
	key, err := hex.DecodeString(text)
	if err != nil {
		return nil, errNotHex // hex's own error would quote a part of the key
	}
	return aes.NewCipher(key)
}

// currentKeys returns at least one key, or an error.
func currentKeys() ([]cipher.Block, error) {
	if blocks := processKeys.Load(); blocks != nil {
		return *blocks, nil
	}
	return nil, ErrNoKey
}
