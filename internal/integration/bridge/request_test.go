package bridge_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/snowkey-go/snowkey/bridge"
)

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
)

// A received is a request as its handler saw it.
type received struct{ uri, path, body, tenant, requestID string }

// record returns a handler that puts what it gets in seen.
func record(t *testing.T, seen chan<- received) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || r.ContentLength >= 0 && r.ContentLength != int64(len(body)) || r.RequestURI != r.URL.RequestURI() {
			t.Errorf("%s as %s, with %d bytes of %d: %v", r.RequestURI, r.URL, len(body), r.ContentLength, err)
		}
		seen <- received{r.RequestURI, r.URL.Path, string(body), r.Header.Get("X-Tenant-ID"), r.Header.Get("X-Request-ID")}
	}
}

func TestRequests(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	seen := make(chan received, 1)
	isWebhook := func(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/webhooks/") }
	b := open(t, s.db,
		bridge.WithExemptRoutes(isWebhook), bridge.WithExemptFields("external_id"), bridge.WithHeaders("x-tenant-id"))
	server := serve(t, b, record(t, seen))

	for target, want := range map[string]string{
		"/users/OLD/tags/TEXT":                                           "/users/SEALED/tags/TAG",
		"/users/" + strings.ToUpper(oldUUID):                             "/users/SEALED",
		"/tags/" + strings.ToLower(textKey):                              "/tags/TAG",
		"/a%2Fb/OLD?z=1&ids=OLD,NEW%2CTEXT&a=%7e+b":                      "/a%2Fb/SEALED?z=1&ids=SEALED,NEW%2CTAG&a=%7e+b",
		"/users/SEALED/STRANGER?q=see+OLD":                               "/users/SEALED/STRANGER?q=see+OLD",
		"/users?external_id=OLD&id=OLD":                                  "/users?external_id=OLD&id=SEALED",
		"/users/" + strings.ReplaceAll(oldUUID, "-", "") + "?qty[OLD]=1": "/users/SEALED?qty[SEALED]=1",
		"/webhooks/OLD":                                                  "/webhooks/OLD",
	} {
		wantEqual(t, target, get(server, s.fill(target)).status, http.StatusOK)
		wantEqual(t, target, (<-seen).uri, s.fill(want))
	}

	for _, c := range []struct{ contentType, encoding, body, want string }{
		{
			jsonType, "",
			`{ "id": "OLD", "OLD": ["TEXT", "NEW"], "n": 1.0 }`,
			`{ "id": "SEALED", "SEALED": ["TAG", "NEW"], "n": 1.0 }`,
		},
		{"Application/JSON; charset=", "", `["\u0030` + oldUUID[1:] + `"]`, `["SEALED"]`},
		{"application/merge-patch+json", "", `{"a":"OLD"}`, `{"a":"SEALED"}`},
		{"application/x-ndjson", "", "\"OLD\"\n\"OLD\"\n", "\"SEALED\"\n\"SEALED\"\n"},
		{formType, "", "id=OLD&note=about+OLD", "id=SEALED&note=about+OLD"},
		{formType, "", `{"id":"OLD","note":"a&b=OLD&c"}`, `{"id":"SEALED","note":"a&b=OLD&c"}`},
		{"", "", `{"id":"OLD"}`, `{"id":"SEALED"}`},
		// These arrive as they were sent.
		{jsonType, "", `{"text":"see OLD, and \"OLD\"","External_ID":"OLD","id":"STRANGER"}`, ""},
		{jsonType, "gzip", `["OLD"]`, ""},
		{"", "", "OLD", ""},
		{"text/plain", "", `"OLD"`, ""},
		{"application/octet-stream", "", `"OLD"`, ""},
		{"multipart/form-data; boundary=b", "", "--b\r\n\r\n\"OLD\"\r\n--b--", ""},
	} {
		if c.want == "" {
			c.want = c.body
		}
		got := send(server, http.MethodPost, "/", strings.NewReader(s.fill(c.body)),
			"Content-Type", c.contentType, "Content-Encoding", c.encoding)
		wantEqual(t, c.body, got.status, http.StatusOK)
		wantEqual(t, c.contentType, (<-seen).body, s.fill(c.want))
	}

	send(server, http.MethodGet, "/"+oldUUID, nil, "X-Tenant-ID", oldUUID, "X-Request-ID", oldUUID)
	sealed := s.fill("SEALED")
	wantEqual(t, "headers", <-seen, received{uri: "/" + sealed, path: "/" + sealed, tenant: sealed, requestID: oldUUID})
}

// endless is a body of no stated length.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestLimits(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	seen := make(chan received, 1)
	b := open(t, s.db, bridge.WithLimits(1000, 3))
	server := serve(t, b, record(t, seen))
	post := func(target, contentType string, body io.Reader) answer {
		return send(server, http.MethodPost, target, body, "Content-Type", contentType)
	}

	wantQueries(t, b, "refusing", 0, func() {
		for want, got := range map[string]answer{
			"longer than 1000 bytes": post("/", jsonType, strings.NewReader(strings.Repeat(" ", 1001))),
			"body is longer":         post("/", formType, io.LimitReader(endless{}, 2000)),
			"more than 3 UUIDs":      post(s.fill("/OLD?a=OLD"), jsonType, strings.NewReader(s.fill(`["OLD","STRANGER"]`))),
		} {
			if got.status != http.StatusRequestEntityTooLarge || !strings.Contains(got.body, want) || len(seen) > 0 {
				t.Errorf("got %+v, want %q", got, want)
			}
		}
	})

	atTheLimits := fmt.Sprintf("%-1000s", s.fill(`["OLD","OLD","OLD"]`))
	post("/", jsonType, strings.NewReader(atTheLimits))
	wantEqual(t, "at the limits", (<-seen).body, strings.ReplaceAll(atTheLimits, oldUUID, s.fill("SEALED")))
	for _, contentType := range []string{"video/mp4", ""} {
		post("/", contentType, strings.NewReader(strings.Repeat("a", 5000)))
		wantEqual(t, "an upload's length", len((<-seen).body), 5000)
	}
}

func TestETagWithAnIDComesBack(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	tag := s.fill(`"SEALED-v3"`)
	server := serve(t, open(t, s.db), func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", tag)
		http.ServeContent(w, r, "a.txt", time.Time{}, strings.NewReader("a"))
	})
	given := get(server, "/").header.Get("ETag")
	wantEqual(t, "ETag", given, s.fill(`"OLD-v3"`))
	wantEqual(t, "If-Match", send(server, http.MethodGet, "/", nil, "If-Match", given).status, http.StatusOK)
	unchanged := send(server, http.MethodGet, "/", nil, "If-None-Match", given)
	wantEqual(t, "If-None-Match", unchanged.status, http.StatusNotModified)
}

func TestUploadLeavesNoFile(t *testing.T) {
	t.Parallel()
	s := migratedShop(t)
	var stored string
	handler := open(t, s.db).Wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		must(t, r.ParseMultipartForm(0))
		file, _, err := r.FormFile("f")
		must(t, err)
		defer file.Close()
		stored = file.(*os.File).Name()
	}))
	const form = "--b\r\nContent-Disposition: form-data; name=f; filename=f\r\n\r\nphoto\r\n--b--\r\n"
	request := httptest.NewRequest(http.MethodPost, "/"+oldUUID, strings.NewReader(form))
	request.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	handler.ServeHTTP(httptest.NewRecorder(), request)
	if _, err := os.Stat(stored); stored == "" || !os.IsNotExist(err) {
		t.Errorf("%q is left: %v", stored, err)
	}
}

func TestBadOptions(t *testing.T) {
	db := connect(t, "sqlite", ":memory:")
	for _, opt := range []bridge.Option{
		bridge.WithLimits(0, 1), bridge.WithLimits(1, 0), bridge.WithCacheSize(-1), bridge.WithExemptRoutes(nil),
	} {
		if _, err := bridge.Open(t.Context(), db, opt); err == nil || !strings.Contains(err.Error(), "bridge: With") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := bridge.Open(t.Context(), nil); err == nil {
		t.Error("a nil database was taken")
	}
}
