package bridge_test

import (
	"context"
	"database/sql"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/snowkey-go/snowkey/bridge"
	"github.com/snowkey-go/snowkey/opaque"
)

func ExampleBridge_Wrap() {
	if err := opaque.SetKeys(os.Getenv("SNOWKEY_KEYS")); err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open("pgx", os.Getenv("DATABASE_URL")) // the application imports its driver
	if err != nil {
		log.Fatal(err)
	}
	b, err := bridge.Open(context.Background(), db, bridge.WithExemptRoutes(func(r *http.Request) bool {
		return strings.HasPrefix(r.URL.Path, "/webhooks/")
	}))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("localhost:8080", b.Wrap(http.DefaultServeMux)))
}
