package pairs

import (
	"strings"

	"github.com/snowkey-go/snowkey/sqltype"
)

// A cache holds up to size pairs, by both of their halves.
type cache struct {
	size  int
	uuids map[sqltype.ID]string // spelt as the key was
	ids   map[string]sqltype.ID // by the UUID in lower case
}

func newCache(size int) cache {
	return cache{size: size, uuids: map[sqltype.ID]string{}, ids: map[string]sqltype.ID{}}
}

// add drops a pair at random if it must. Unlike dropping the least recently used,
// that lets readers share a lock.
func (c cache) add(id sqltype.ID, uuid string) {
	c.uuids[id] = uuid
	c.ids[strings.ToLower(uuid)] = id
	if len(c.uuids) <= c.size {
		return
	}
	for id, uuid := range c.uuids { // begins at a random place
		delete(c.uuids, id)
		delete(c.ids, strings.ToLower(uuid))
		return
	}
}
