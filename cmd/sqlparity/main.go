// Command sqlparity reports how two databases differ, in schema and in rows.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/sqlparity/sqlparity/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets a run clean up; the second ends it at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
