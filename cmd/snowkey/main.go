// Command snowkey makes and decodes Snowflake IDs, shows node leases, and
// migrates PostgreSQL tables from UUID keys. Run "snowkey help" for its manual.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/snowkey-go/snowkey/internal/dsn"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the command clean up; a second one kills it.
	context.AfterFunc(ctx, stop)
	if err := newRootCommand().ExecuteContext(ctx); err != nil {
		printError(os.Stderr, err)
		os.Exit(1)
	}
}

// printError is the only way in which an error reaches the user.
func printError(w io.Writer, err error) {
	_, _ = fmt.Fprintln(w, "snowkey:", dsn.Redact(err.Error()))
}
