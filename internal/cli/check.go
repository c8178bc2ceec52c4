package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

const formatSARIF = "sarif"

// checkFlags are those of check.
type checkFlags struct {
	request         sqlparity.CheckRequest
	workspace       sqlparity.Options
	format          string
	allowIncomplete bool
}

func newCheck(c *console) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check SIDE",
		Short: "Find the broken references in a schema, with no build",
		Long: `check binds every table, column, type, function and parameter that a schema names,
and reports what its kind of database refuses. An error is sure to fail. A warning
is what cannot be known, as with dynamic SQL or another database.

Exit codes: 0 no error, 1 it could not run, 4 an error was found, or something could
not be read and --allow-incomplete is not given.

` + sideHelp,
		Example: `  # Does everything that the files name exist?
  sqlparity check warehouse/dev

  # Would a Fabric Warehouse take them? Annotate the pull request.
  sqlparity check sql --target-kind fabric_warehouse --format github`,
		Args:              arguments(1, 1, "one argument, SIDE"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.request.Schemas, "schema", nil, "check only the schema `NAME` (repeatable)")
	flags.StringArrayVar(&f.request.ExcludeSchemas, "exclude-schema", nil, "leave out the schema `NAME`; beats --schema (repeatable)")
	flags.StringArrayVar(&f.request.Include, "include", nil, "check only the objects that match `PATTERN`, such as sales.Order* (repeatable)")
	flags.StringArrayVar(&f.request.Exclude, "exclude", nil, "leave out the objects that match `PATTERN`; beats --include (repeatable)")
	flags.StringVar((*string)(&f.request.TargetKind), "target-kind", "", "check against `KIND`: "+strings.Join(schemadiff.TargetKinds(), ", "))
	addVariableFlag(flags, &f.request.Variables)
	addEncodingFlag(flags, "encoding", &f.request.Side.Encoding)
	flags.StringVar(&f.format, "format", formatText, "print the result as `FORMAT`: text, github for a summary and annotations, or sarif")
	flags.BoolVar(&f.allowIncomplete, "allow-incomplete", false, "do not exit 4 for what could not be read")
	c.addJSONFlag(cmd)
	addConnectionFlags(flags, &f.workspace)
	// These fail only for a flag that does not exist.
	for name, values := range map[string][]string{"target-kind": schemadiff.TargetKinds(), "format": {formatText, formatGitHub, formatSARIF}} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	cmd.RunE = c.action(func(ctx context.Context, args []string) error { return f.run(ctx, c, flags, args[0]) })
	return cmd
}

func (f *checkFlags) run(ctx context.Context, c *console, flags *pflag.FlagSet, side string) error {
	rendering := c.rendering()
	switch {
	case f.format == formatText:
	case f.format != formatGitHub && f.format != formatSARIF:
		return fault.New(fault.Usage, "--format does not take that value; use text, github or sarif, or --json")
	case c.json:
		return fault.New(fault.Usage, "--format %s and --json both print the result; keep one", f.format)
	default:
		rendering.Format = sqlparity.Format(f.format)
	}
	w, err := c.open(&f.workspace)
	if err != nil {
		return err
	}
	defer w.Close()
	defaults := f.workspace.Config.Schema
	unlessGiven(flags, "schema", &f.request.Schemas, []string(defaults.Schemas))
	unlessGiven(flags, "exclude-schema", &f.request.ExcludeSchemas, []string(defaults.ExcludeSchemas))
	unlessGiven(flags, "include", &f.request.Include, []string(defaults.Include))
	unlessGiven(flags, "exclude", &f.request.Exclude, []string(defaults.Exclude))
	unlessGiven(flags, "target-kind", (*string)(&f.request.TargetKind), defaults.TargetKind)
	unlessGiven(flags, "allow-incomplete", &f.allowIncomplete, defaults.AllowIncomplete)
	f.request.Side.Path, f.request.Variables = side, schemadiff.WithDefaults(f.request.Variables, defaults.Vars)

	result, err := promptly(ctx, func() (*sqlparity.CheckResult, error) { return w.CheckSchema(ctx, f.request) })
	if err != nil {
		return err
	}
	c.gate(result.Breaks() || !result.Complete() && !f.allowIncomplete, exitBroken)
	return c.print(result, rendering)
}
