// Command missing prints the Debian packages of the database servers that the
// tests need and cannot get.
package main

import (
	"fmt"
	"strings"

	"github.com/snowkey-go/snowkey/internal/testdb"
)

func main() { fmt.Println(strings.Join(testdb.Missing(), " ")) }
