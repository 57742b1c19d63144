// This program is built with the first release's packages. It holds a lease until
// its input ends, and answers each line with an ID and the nodes that it lists.
package main

import (
	"bufio"
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"

	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/snowkey-go/snowkey/lease"
)

func main() {
	ctx := context.Background()
	db, err := sql.Open(os.Args[1], os.Args[2])
	check(err)
	gen, err := lease.Open(ctx, db, lease.WithNodeRange(0, 1))
	check(err)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		id, err := gen.Next(ctx)
		check(err)
		nodes, err := lease.Nodes(ctx, db)
		check(err)
		var numbers []int
		for _, node := range nodes {
			numbers = append(numbers, node.Node)
		}
		fmt.Println(id, numbers)
	}
	check(gen.Close(ctx))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
