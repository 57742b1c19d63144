package migrate_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/snowkey-go/snowkey/migrate"
)

func Example() {
	ctx := context.Background()
	m, err := migrate.New(os.Getenv("DATABASE_URL"), migrate.Options{
		Skip:     []string{"sessions"},
		Progress: func(p migrate.Progress) { log.Println(p.Title, p.Done, p.Total) },
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := m.Start(ctx); err != nil {
		log.Fatal(err)
	}
	// Deploy the new application, and then:
	if err := m.Cutover(ctx); err != nil {
		log.Fatal(err)
	}
}

func ExampleNew() {
	_, err := migrate.New("postgres://app@localhost:port/shop", migrate.Options{})
	fmt.Println(err)
	// Output: migrate: cannot parse the DSN: write it as postgres://user:password@host:5432/database
}
