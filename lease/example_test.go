package lease_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/snowkey-go/snowkey/lease"
)

func ExampleOpen() {
	ctx := context.Background()
	db, err := sql.Open("pgx", os.Getenv("DATABASE_URL")) // the application imports its driver
	if err != nil {
		log.Fatal(err)
	}
	gen, err := lease.Open(ctx, db, lease.WithNamespace("orders"))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = gen.Close(ctx) }()

	fmt.Println(gen.Next(ctx))
}

func ExampleSchema() {
	schema, err := lease.Schema("postgres")
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(schema) {
		if rest, ok := strings.CutPrefix(line, "CREATE TABLE IF NOT EXISTS "); ok {
			fmt.Println(strings.Fields(rest)[0])
		}
	}
	// Output:
	// snowkey.lease_namespaces
	// snowkey.lease_nodes
	// snowkey.lease_format
}
