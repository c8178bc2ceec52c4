package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/option"
	"github.com/sqlparity/sqlparity/internal/report"
)

// console is where one run prints, and what it will exit with.
type console struct {
	stdout, stderr io.Writer
	json           bool
	piped          bool
	started        bool
	exitCode       int
	configPath     string
}

// open reads the file that --config names, or sqlparity.yaml if there is one.
func (c *console) open(options *sqlparity.Options) (_ *sqlparity.Workspace, err error) {
	if options.Config, err = sqlparity.LoadConfig(c.configPath); err != nil {
		return nil, err
	}
	if options.Namer == nil {
		options.Namer = flagName
	}
	return sqlparity.Open(*options)
}

func flagName(o option.Option) string { return "--" + strings.ReplaceAll(string(o), "_", "-") }

func (c *console) addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&c.json, "json", false, "print the result as one JSON object on one line")
}

// rendering is how a result is printed, unless a flag names a format.
func (c *console) rendering() sqlparity.RenderOptions {
	if c.json {
		return sqlparity.RenderOptions{Format: sqlparity.JSON}
	}
	return sqlparity.RenderOptions{Color: isTerminal(c.stdout) && os.Getenv("NO_COLOR") == ""}
}

// action is the body of a command. Errors from before it starts are usage errors.
func (c *console) action(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.started = true
		return run(cmd.Context(), args)
	}
}

func (c *console) fail(cause error) {
	known := fault.From(cause)
	err := &fault.Error{State: known.State, Message: fault.Text("%s", known.Message.Render(flagName))}
	if c.json {
		_ = report.WriteJSON(c.stdout, report.NewFailure(err))
	}
	fmt.Fprintln(c.stderr, report.Printable(err.Error()))
}

func (c *console) warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(c.stderr, "warning:", report.Printable(warning))
	}
}

// gate raises the exit code when a --fail-on-* condition holds.
func (c *console) gate(fired bool, code int) {
	if fired {
		c.exitCode = max(c.exitCode, code)
	}
}

// isTerminal reports whether w is a terminal that understands escape codes.
func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && allowEscapes(file)
}
