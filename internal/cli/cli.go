// Package cli is the command line: it turns flags into a use case's request,
// and its result into output and an exit code.
package cli

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/location"
)

// Exit codes. Where several gates fire, the highest wins.
const (
	exitError       = 1
	exitDiff        = 2
	exitDestructive = 3
	exitBroken      = 4
	exitConflict    = 5
)

// Run executes one command line and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	return (&console{stdout: stdout, stderr: stderr}).run(ctx, args)
}

func (c *console) run(ctx context.Context, args []string) int {
	root := newRoot(c)
	root.SetArgs(args)
	root.SetOut(c.stdout)
	root.SetErr(c.stderr)

	if runtime.GOOS == "windows" && !c.piped && slices.ContainsFunc(args, location.SwallowedQuote) {
		c.json = strings.Contains(strings.Join(args, " "), " --json")
		c.fail(fault.New(fault.Usage, "a quoted path ends in a backslash, which Windows takes as escaping the quote; remove that backslash"))
		return exitError
	}
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return c.exitCode
	}
	if !c.started {
		// Parsing may have stopped before it reached --json.
		c.json = c.json || slices.Contains(args, "--json")
		err = fault.New(fault.Usage, "%s; see '%s --help'", usageCause(cmd, args, err), cmd.CommandPath())
	}
	c.fail(err)
	return exitError
}

func newRoot(c *console) *cobra.Command {
	root := &cobra.Command{
		Use:   "sqlparity",
		Short: "Show exactly what differs between two databases",
		Long:  "sqlparity compares schemas and rows. It only reads: the script it writes is for a person to review and run.",
		Example: `  # What does prod need to match dev? Writes report.md and deploy.sql.
  sqlparity diff warehouse/dev warehouse/prod

  # Which rows differ between two files?
  sqlparity table-diff before.csv after.parquet --on order_id`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		// usageCause makes its own.
		DisableSuggestions: true,
	}
	root.SetHelpFunc(printHelp)
	root.SetVersionTemplate("sqlparity {{.Version}}\n")
	root.PersistentFlags().StringVar(&c.configPath, "config", "", "read settings from `FILE` (default sqlparity.yaml, if there is one)")
	root.AddCommand(newDiff(c), newCompare(c), newCheck(c), newSnapshot(c), newTableDiff(c), newDataDiff(c), newDbt(c), newSQLMesh(c), newServe(c), newInit(c), newDoctor(c))
	return root
}
