// The certificate that SQL Server makes for itself can have a negative serial number, which Go refuses by default.
//go:debug x509negativeserial=1

// Command sqlparity reports how two databases differ, in schema and in rows.
package main

import (
	"context"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/sqlparity/sqlparity/internal/cli"
)

func main() {
	// net/http logs a server's own bytes and address there.
	log.SetOutput(io.Discard)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets a run clean up; the second ends it at once.
	context.AfterFunc(ctx, stop)
	if slices.Equal(os.Args[1:], []string{cli.PipedFlag}) {
		os.Exit(cli.RunPiped(ctx, os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(cli.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
