// Command snowkey makes and decodes Snowflake IDs, shows node leases, and
// migrates PostgreSQL tables from UUID keys. Run "snowkey help" for its manual.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/snowkey-go/snowkey/internal/dsn"
	"github.com/snowkey-go/snowkey/internal/pasted"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the command clean up; a second one kills it.
	context.AfterFunc(ctx, stop)
	err := refuseStrayPasswords(os.Args[1:])
	if err == nil {
		err = newRootCommand().ExecuteContext(ctx)
	}
	if err != nil {
		printError(os.Stderr, err)
		os.Exit(1)
	}
}

// refuseStrayPasswords stops a misplaced DSN from reaching a parser. Its error
// might quote only the start, in which no password could be recognized.
func refuseStrayPasswords(args []string) error {
	for i, arg := range args {
		isDSN := strings.HasPrefix(arg, "--dsn=") || i > 0 && args[i-1] == "--dsn"
		if hidden := dsn.Redact(arg); hidden != arg && !isDSN {
			return fmt.Errorf("%q looks like a connection string; pass it with --dsn, or in DATABASE_URL", hidden)
		}
	}
	return nil
}

// printError is the only way in which an error reaches the user.
func printError(w io.Writer, err error) {
	_, _ = fmt.Fprintln(w, "snowkey:", pasted.HideKeys(dsn.Redact(err.Error())))
}
