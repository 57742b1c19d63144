package bridge_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/migrate"
	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// compare times the two in turn, so that the machine's noise falls on both, and
// reports the median of each and of their ratio.
func compare(b *testing.B, calls int, base, ours func()) {
	const rounds = 201
	timeOf := func(do func()) float64 {
		began := time.Now()
		for range calls {
			do()
		}
		return float64(time.Since(began)) / float64(calls)
	}
	samples := map[string][]float64{}
	for range rounds {
		baseTime, ourTime := timeOf(base), timeOf(ours)
		for unit, sample := range map[string]float64{"base-ns": baseTime, "ns/op": ourTime, "ratio": ourTime / baseTime} {
			samples[unit] = append(samples[unit], sample)
		}
	}
	for unit, all := range samples {
		slices.Sort(all)
		b.ReportMetric(all[rounds/2], unit)
	}
}

// jsonCalls returns an encoding and a decoding of value.
func jsonCalls[T any](b *testing.B, value T) (encode, decode func()) {
	text, err := json.Marshal(value)
	must(b, err)
	return func() { _, _ = json.Marshal(&value) }, func() { _ = json.Unmarshal(text, &value) }
}

func compareJSON[Base, Ours any](b *testing.B, name string, calls int, base Base, ours Ours) {
	encodeBase, decodeBase := jsonCalls(b, base)
	encodeOurs, decodeOurs := jsonCalls(b, ours)
	b.Run(name+"/encode", func(b *testing.B) { compare(b, calls, encodeBase, encodeOurs) })
	b.Run(name+"/decode", func(b *testing.B) { compare(b, calls, decodeBase, decodeOurs) })
}

func BenchmarkOpaqueJSON(b *testing.B) {
	compareJSON(b, "one", 5000, uuid.New(), newID)
	compareJSON(b, "hundred", 50, slices.Repeat([]uuid.UUID{uuid.New()}, 100), slices.Repeat([]opaque.ID{newID}, 100))
}

// Each row shows its own ID, and with a query its user's too. All are in the map.
func BenchmarkHundredRows(b *testing.B) {
	s := newShop(b)
	s.exec(`CREATE TABLE orders (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), user_id uuid NOT NULL REFERENCES users,
			item text NOT NULL, created_at timestamptz NOT NULL DEFAULT now());
		CREATE INDEX ON orders (user_id);
		INSERT INTO orders (user_id, item) SELECT id, 'item ' || n FROM users, generate_series(1, 100) n ORDER BY id`)
	must(b, s.migrator(migrate.Options{}).Run(b.Context()))
	s.exec("VACUUM ANALYZE")

	handler := func(w http.ResponseWriter, r *http.Request) {
		type order struct {
			ID        opaque.ID
			UserID    opaque.ID `json:",omitzero"`
			Item      string
			CreatedAt time.Time
		}
		rows, err := s.db.Query("SELECT id, user_id, item, created_at FROM orders WHERE user_id = $1",
			opaque.MustParse(r.URL.Path[1:]))
		must(b, err)
		defer rows.Close()
		var orders []order
		for rows.Next() {
			var o order
			must(b, rows.Scan(&o.ID, &o.UserID, &o.Item, &o.CreatedAt))
			if r.URL.RawQuery == "" {
				o.UserID = opaque.ID{}
			}
			orders = append(orders, o)
		}
		must(b, rows.Err())
		w.Header().Set("Content-Type", jsonType)
		must(b, json.NewEncoder(w).Encode(orders))
	}
	plain := httptest.NewServer(http.HandlerFunc(handler))
	defer plain.Close()
	sealed := s.idOf(oldUUID).String()
	request := func(server *httptest.Server, target string) func() {
		return func() {
			if got := get(server, "/"+target); len(got.body) < 100*len(sealed) {
				b.Fatalf("%+v", got)
			}
		}
	}

	const calls = 20
	for _, c := range []struct {
		name, id, query string
		cacheSize       int
	}{{"warm", oldUUID, "", 1000}, {"warm with two IDs a row", oldUUID, "?user", 1000}, {"cold", sealed, "", 0}} {
		b.Run(c.name, func(b *testing.B) {
			bridged := open(b, s.db, bridge.WithCacheSize(c.cacheSize))
			ask, requests := request(serve(b, bridged, handler), c.id+c.query), 0
			compare(b, calls, request(plain, sealed+c.query), func() { ask(); requests++ })
			b.ReportMetric(float64(bridged.Stats().Queries)/float64(requests), "queries/op")
		})
	}
}

// The map has 300,000 pairs, three times what the cache holds, and the stream names them all in turn.
func BenchmarkGigabyteStream(b *testing.B) {
	const size = 1 << 30
	s := newShop(b)
	s.exec("INSERT INTO users (name) SELECT '' FROM generate_series(1, 300000)")
	must(b, s.migrator(migrate.Options{}).Run(b.Context()))
	var ids sqltype.Array
	must(b, s.db.QueryRow("SELECT array_agg(id) FROM snowkey.map").Scan(&ids))
	server := serve(b, open(b, s.db), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		for i, sent := 0, 0; sent < size; i++ {
			n, err := fmt.Fprintf(w, `{"id":"%s","text":"%200d"}`+"\n", opaque.Of(ids[i%len(ids)]), i)
			must(b, err)
			sent += n
		}
	})
	liveHeap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}

	before := liveHeap()
	b.SetBytes(size)
	b.ResetTimer()
	response, err := server.Client().Get(server.URL)
	must(b, err)
	defer response.Body.Close()
	read := 0
	for _, percent := range []int{10, 50, 90} {
		n, err := io.CopyN(io.Discard, response.Body, int64(size/100*percent-read))
		must(b, err)
		read += int(n)
		b.ReportMetric(liveHeap()-before, fmt.Sprintf("MB-at-%d%%", percent))
	}
	_, err = io.Copy(io.Discard, response.Body)
	must(b, err)
}
