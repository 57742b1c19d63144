// Migrate takes a GORM application from UUID keys to Snowflake keys while it keeps writing.
//
// It works in a new database, which it drops at the end: on the PostgreSQL server in
// $DATABASE_URL, or else on a throwaway one from Docker or from the binaries on this machine.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/snowkey-go/snowkey/examples/migrate/after"
	"github.com/snowkey-go/snowkey/examples/migrate/before"
	"github.com/snowkey-go/snowkey/gormplugin"
	"github.com/snowkey-go/snowkey/internal/testdb"
	"github.com/snowkey-go/snowkey/lease"
	"github.com/snowkey-go/snowkey/migrate"
)

const oldCustomers = 5000

func main() {
	dsn, remove, err := testdb.ScratchPostgres("DATABASE_URL")
	if err == nil {
		err = errors.Join(run(context.Background(), dsn, os.Stdout), remove())
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dsn string, out io.Writer) error {
	// Until a view schema exists, the search path falls through to the tables.
	old, err := deploy(dsn, "public_uuid,public")
	if err != nil {
		return err
	}
	modern, err := deploy(dsn, "public_bigint,public")
	if err != nil {
		return err
	}
	link, err := seed(old)
	if err != nil {
		return err
	}
	m, err := migrate.New(dsn, migrate.Options{})
	if err != nil {
		return err
	}
	pool, err := modern.db.DB()
	if err != nil {
		return err
	}
	gen, err := lease.Open(ctx, pool)
	if err != nil {
		return err
	}
	defer func() { _ = errors.Join(old.stop(), modern.stop(), gen.Close(ctx)) }()

	for _, step := range []struct {
		name string
		do   func(context.Context) error
	}{
		{"run the old application", func(context.Context) error { old.serve("old", before.Buy); return nil }},
		{"snowkey migrate prepare", m.Prepare},
		{"snowkey migrate start", m.Start},
		{"deploy the new application", func(context.Context) error {
			defer modern.serve("new", after.Buy)
			return modern.db.Use(gormplugin.New(gen))
		}},
		{"snowkey migrate cutover", m.Cutover},
		{"retire the old application", func(context.Context) error { return old.stop() }},
		{"snowkey migrate finalize", m.Finalize},
		{"stop", func(context.Context) error { return modern.stop() }},
	} {
		if err := step.do(ctx); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		time.Sleep(200 * time.Millisecond)
		fmt.Fprintf(out, "%-28s purchases so far: %4d old, %4d new\n", step.name, old.sold.Load(), modern.sold.Load())
	}
	return audit(modern, oldCustomers+old.sold.Load()+modern.sold.Load(), link, out)
}

// seed makes the tables and their old rows, and returns a UUID such as a user may have bookmarked.
func seed(old *deployment) (string, error) {
	if err := old.db.AutoMigrate(&before.Customer{}, &before.Order{}); err != nil {
		return "", err
	}
	customers := make([]before.Customer, oldCustomers)
	for i := range customers {
		name := fmt.Sprint("early ", i)
		customers[i] = before.Customer{Name: name, Orders: []before.Order{{Item: "for " + name}}}
	}
	err := old.db.CreateInBatches(customers, 1000).Error
	return customers[0].ID.String(), err
}

func audit(modern *deployment, bought int64, link string, out io.Writer) error {
	var right int64
	err := modern.db.Model(&after.Order{}).Joins("JOIN customers c ON c.id = customer_id AND item = 'for ' || c.name").Count(&right).Error
	if err != nil {
		return err
	}
	if right != bought {
		return fmt.Errorf("%d orders were placed, but %d belong to their customers", bought, right)
	}
	customer, err := after.Find(modern.db, link)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "\nNo purchase failed, and all %d orders belong to their customers.\n/customers/%s still finds %q, now /customers/%s.\n",
		right, link, customer.Name, customer.ID)
	return err
}
