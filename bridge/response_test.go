package bridge

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/snowkey-go/snowkey/opaque"
	"github.com/snowkey-go/snowkey/sqltype"
)

// The tests that need a database are in internal/integration/bridge.

const (
	testKey   = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
	sealedOld = "f05d76ae-4ab9-4f98-a58a-ce62921d4ca4" // of the ID 1
	sealedNew = "be0c46ca-28a2-429c-96d1-05f91e3844d0" // of an ID that has no old UUID
	oldUUID   = "0B9C1A0E-6D5F-4C57-9D1B-3F1F5A3C2E10"
)

func setKey(tb testing.TB) {
	if err := opaque.SetKeys(testKey); err != nil {
		tb.Fatal(err)
	}
}

func lookUpOne(_ context.Context, ids []sqltype.ID) ([]string, error) {
	uuids := make([]string, len(ids))
	for i, id := range ids {
		if id == 1 {
			uuids[i] = oldUUID
		}
	}
	return uuids, nil
}

// respond writes body in pieces of the given sizes, and flushes after the odd ones.
func respond(t *testing.T, contentType string, body, sizes []byte) []byte {
	client := httptest.NewRecorder()
	w := newResponse(t.Context(), client, lookUpOne)
	w.Header().Set("Content-Type", contentType)
	for _, size := range sizes {
		n := min(int(size/2), len(body))
		_, _ = w.Write(body[:n])
		if body = body[n:]; size%2 == 1 {
			w.Flush()
		}
	}
	_, _ = w.Write(body)
	if err := w.finish(); err != nil {
		t.Fatal(err)
	}
	return client.Body.Bytes()
}

// A body changes only where a sealed UUID of the map stands, however it is split.
func FuzzResponse(f *testing.F) {
	setKey(f)
	for _, body := range []string{
		"", "--------", oldUUID, sealedNew, sealedOld[:35], sealedOld + sealedOld, strings.ToUpper(sealedOld),
		`{"id":"` + sealedOld + `","url":"%2F` + sealedOld + `","next":"` + sealedNew + `"}`,
		oldUUID[:28] + sealedOld, "\xff\x00" + sealedOld + "abc",
	} {
		f.Add([]byte(body), []byte{})
		f.Add([]byte(body), bytes.Repeat([]byte{3}, 200))
		f.Add([]byte(body), []byte{41, 20, 71, 1, 73})
	}
	ours := regexp.MustCompile("(?i)" + sealedOld)
	f.Fuzz(func(t *testing.T, body, sizes []byte) {
		sent := bytes.Clone(body)
		want := ours.ReplaceAllLiteral(body, []byte(oldUUID))
		if got := respond(t, "application/json", body, sizes); !bytes.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := respond(t, "image/png", body, sizes); !bytes.Equal(got, sent) {
			t.Errorf("a binary body became %q", got)
		}
		if !bytes.Equal(body, sent) {
			t.Error("the handler's own bytes were changed")
		}
	})
}

func TestUUIDAcrossTheEndOfWhatIsHeld(t *testing.T) {
	setKey(t)
	for before := maxHeld - len(sealedOld) - 1; before <= maxHeld+1; before++ {
		padding := strings.Repeat("a", before)
		if got := respond(t, "text/plain", []byte(padding+sealedOld+"a"), nil); string(got) != padding+oldUUID+"a" {
			t.Fatalf("after %d bytes: %s", before, got[before:])
		}
	}
}

// countingClient keeps nothing of what it is sent.
type countingClient struct {
	http.ResponseWriter
	bytes int
}

func (c *countingClient) Write(p []byte) (int, error) {
	c.bytes += len(p)
	return len(p), nil
}

func TestLongBodyIsNotKept(t *testing.T) {
	setKey(t)
	client := &countingClient{ResponseWriter: httptest.NewRecorder()}
	w := newResponse(t.Context(), client, lookUpOne)
	chunk := sealedOld + strings.Repeat(" ", 64<<10)
	for written := len(chunk); written < 16<<20; written += len(chunk) {
		if _, err := io.WriteString(w, chunk); err != nil || written-client.bytes > maxHeld {
			t.Fatalf("%d bytes of %d have been sent, with error %v", client.bytes, written, err)
		}
	}
}
