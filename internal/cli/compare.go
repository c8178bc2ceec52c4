package cli

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/config"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/schemadiff"
)

const compareHelp = `It finds what TARGET needs to match SOURCE in schemas, table columns, views,
procedures and functions, or with --full in the whole schema, and writes:

  report.md     every difference, with a diff of each changed definition
  report.html   the same to filter and read side by side, in one file
  deploy.sql    the changes in run order; whatever can lose data is commented out
  rollback.sql  the way back from the part of deploy.sql that runs
  checks.sql    if a step puts rows at risk, the queries that count them
  drift.patch   with --base, the target's own changes, for git apply in SOURCE

Exit codes: 0 it ran, 1 error, 2 --fail-on-diff, 3 --fail-on or
--fail-on-destructive, 4 --fail-on-broken, 5 --fail-on-conflict. If something
could not be read, every --fail-on flag fires unless --allow-incomplete is given.`

func newDiff(c *console) *cobra.Command {
	return schemaCommand(c, offline, &cobra.Command{
		Use:   "diff SOURCE TARGET",
		Short: "Compare the schemas in two folders or snapshots, offline",
		Long: "diff compares two folders of T-SQL files or snapshots, and never opens a connection.\n" +
			"A folder may hold migrations or a Fabric workspace, and a .sqlproj, a .dacpac\nor a .bacpac can take its place.\n" +
			"git:REF:PATH is such a folder at a commit, with no checkout. As REF,\n" +
			"main...HEAD is the commit at which a branch left main.\n" + compareHelp,
		Example: `  # What does prod need to match dev?
  sqlparity diff warehouse/dev warehouse/prod

  # Fail a pull request that would lose data in the sales schema.
  sqlparity diff sql git:origin/main:sql --schema sales --fail-on-destructive

  # Script a first deployment to a Fabric Warehouse.
  mkdir empty
  sqlparity diff sql empty --allow-empty --target-kind fabric_warehouse`,
	})
}

func newCompare(c *console) *cobra.Command {
	return schemaCommand(c, !offline, &cobra.Command{
		Use:   "compare SOURCE TARGET",
		Short: "Compare the schemas of live databases, snapshots or folders",
		Long:  "compare compares any two sides, and only reads from them.\n" + compareHelp + "\n\n" + sideHelp,
		Example: `  # Two Fabric Warehouses, each of which reads its own lakehouse.
  sqlparity compare "fabric://Roastery Dev/Sales" "fabric://Roastery Prod/Sales" \
    --source-environment dev --target-environment prod --map-database Lake_Dev=Lake_Prod

  # The repository against a SQL Server named in sqlparity.yaml.
  sqlparity compare warehouse prod --fail-on-diff

  # Count the rows that each step would harm, and make the harmless steps live.
  sqlparity compare warehouse prod --check-data --allow-if-safe`,
	})
}

const offline = true

func schemaCommand(c *console, isOffline bool, cmd *cobra.Command) *cobra.Command {
	var f compareFlags
	f.request.Offline = isOffline
	cmd.Args = sourceAndTarget
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		return f.run(ctx, c, cmd.Flags(), args)
	})
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

	f.register(c, cmd)
	return cmd
}

func (f *compareFlags) run(ctx context.Context, c *console, flags *pflag.FlagSet, args []string) error {
	w, err := c.open(&f.workspace)
	if err != nil {
		return err
	}
	defer w.Close()
	// Two schemas are held whole, so the collector's room above them decides the peak of memory.
	if os.Getenv("GOGC") == "" && c.stdout == os.Stdout {
		debug.SetGCPercent(50)
	}
	f.applyDefaults(flags, f.workspace.Config.Schema)
	rendering := c.rendering()
	switch {
	case checkDestructive(f.destructive) != nil:
		return checkDestructive(f.destructive)
	case f.format != formatText && f.format != formatGitHub:
		return fault.New(fault.Usage, "--format does not take that value; use text or github, or --json")
	case flags.Changed("base") && f.request.Base.Path == "":
		return fault.New(fault.Usage, "--base is empty; give what was last deployed, or leave it out")
	case f.failOnConflict && f.request.Base.Path == "":
		return fault.New(fault.Usage, "--fail-on-conflict needs to know what was last deployed; add --base")
	case f.format == formatGitHub && c.json:
		return fault.New(fault.Usage, "--format github and --json both print the result; keep one")
	case f.format == formatGitHub:
		rendering.Format = sqlparity.GitHub
	}
	f.request.Source.Path, f.request.Target.Path, f.request.RunHeld = args[0], args[1], f.destructive == destructiveRunnable
	f.request.Source.Encoding, f.request.Target.Encoding = cmp.Or(f.request.Source.Encoding, f.encoding), cmp.Or(f.request.Target.Encoding, f.encoding)
	// A commit is nearly always an earlier state of the source, and a server a copy of the target.
	if f.request.Base.Encoding, f.request.Base.Identity = f.encoding, f.request.Target.Identity; strings.HasPrefix(f.request.Base.Path, "git:") {
		f.request.Base.Encoding = f.request.Source.Encoding
	}
	result, err := promptly(ctx, func() (*sqlparity.SchemaResult, error) {
		result, err := w.SchemaDiff(ctx, f.request)
		if err == nil && (f.out != "" || !c.piped || f.opener.wanted || f.request.MigrationDir != "") {
			err = result.Save(f.out, rendering)
		}
		return result, err
	})
	if err != nil {
		return err
	}
	doubtful := !result.Complete() && !f.allowIncomplete
	c.gate(f.failOnDiff && (doubtful || result.Differs()), exitDiff)
	c.gate((f.request.FailOnDestructive || len(f.request.FailOn) > 0) && doubtful || result.FailsGate(), exitDestructive)
	c.gate(f.failOnBroken && (doubtful || result.Breaks()), exitBroken)
	c.gate(f.failOnConflict && (doubtful || result.Conflicts()), exitConflict)
	defer f.opener.showFile(c, result.Page())
	return c.print(result, rendering)
}

const (
	formatText, formatGitHub                  = "text", "github"
	destructiveCommented, destructiveRunnable = "commented", "runnable"
)

// compareFlags are those of diff and compare.
type compareFlags struct {
	request                                                   sqlparity.SchemaRequest
	workspace                                                 sqlparity.Options
	out, destructive, format, encoding                        string
	failOnDiff, failOnBroken, failOnConflict, allowIncomplete bool
	opener                                                    opener
}

func (f *compareFlags) register(c *console, cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "write the report and script into `DIR` (default schema-compare/<source>-to-<target>)")
	f.opener.register(flags, "report.html")
	flags.StringVar(&f.request.Base.Path, "base", "", "keep what only the target changed since `SIDE`, which is what was last deployed")
	flags.StringArrayVar(&f.request.Schemas, "schema", nil, "compare only the schema `NAME` (repeatable)")
	flags.StringArrayVar(&f.request.ExcludeSchemas, "exclude-schema", nil, "leave out the schema `NAME`; beats --schema (repeatable)")
	flags.StringArrayVar(&f.request.Include, "include", nil, "compare only the objects that match `PATTERN`, such as sales.Order* (repeatable)")
	flags.StringArrayVar(&f.request.Exclude, "exclude", nil, "leave out the objects that match `PATTERN`; beats --include (repeatable)")
	flags.StringArrayVar(&f.request.ExcludeItems, "exclude-item", nil, "leave out the item `NAME` of a Fabric workspace (repeatable)")
	flags.BoolVar(&f.request.Full, "full", false, "also compare keys, checks, defaults, indexes, triggers, sequences, types and more")
	flags.BoolVar(&f.request.Permissions, "permissions", false, "also compare GRANT, DENY, users and roles; implies --full")
	flags.StringArrayVar(&f.request.Renames, "rename", nil, "declare a rename, as `OLD=NEW`: dbo.Old=dbo.New or dbo.T.OldColumn=NewColumn (repeatable)")
	flags.StringVar(&f.request.Source.Environment, "source-environment", "", "call the source `LABEL`, such as dev")
	flags.StringVar(&f.request.Target.Environment, "target-environment", "", "call the target `LABEL`, such as prod")
	flags.StringVar((*string)(&f.request.TargetKind), "target-kind", "", "write the script for `KIND`: "+strings.Join(schemadiff.TargetKinds(), ", "))
	flags.StringArrayVar(&f.request.MapDatabases, "map-database", nil, "rewrite three-part names in the source's modules, as `FROM=TO` (repeatable)")
	addVariableFlag(flags, &f.request.Variables)
	addEncodingFlag(flags, "encoding", &f.encoding)
	addEncodingFlag(flags, "source-encoding", &f.request.Source.Encoding)
	addEncodingFlag(flags, "target-encoding", &f.request.Target.Encoding)
	flags.StringVar(&f.destructive, "destructive", destructiveCommented, "write destructive steps as `MODE`: commented or runnable")
	flags.StringArrayVar(&f.request.Allow, "allow", nil, "make live the held steps of the objects that match `PATTERN` (repeatable)")
	flags.BoolVar(&f.request.WidenInPlace, "preview-alter-column", false, "on a Warehouse, widen columns in place instead of rebuilding")
	flags.StringArrayVar(&f.request.RecreateIn, "rebuild-tables-in", nil, "drop and create the changed tables of `SCHEMA`, losing their rows (repeatable)")
	flags.BoolVar(&f.request.SkipDeployScripts, "skip-deploy-scripts", false, "leave a project's pre- and post-deployment scripts out of deploy.sql")
	flags.StringVar(&f.request.MigrationDir, "write-migration", "", "also write the steps as the next migration in `DIR`, named like those it has")
	flags.BoolVar(&f.request.KeepSecrets, "keep-secrets", false, "let the scripts hold the passwords and keys in a server's definitions")
	flags.BoolVar(&f.request.IgnoreColumnOrder, "ignore-column-order", false, "do not count column order as a difference")
	flags.BoolVar(&f.request.AllowEmpty, "allow-empty", false, "accept a side with no object, as for a first deployment")
	flags.BoolVar(&f.failOnDiff, "fail-on-diff", false, "exit 2 if anything differs")
	flags.BoolVar(&f.request.FailOnDestructive, "fail-on-destructive", false, "exit 3 if a change is destructive, and not approved")
	flags.StringArrayVar(&f.request.FailOn, "fail-on", nil, "exit 3 if a change that is not approved has a `HAZARD`, such as loses_data,may_fail_on_rows")
	flags.BoolVar(&f.failOnBroken, "fail-on-broken", false, "exit 4 if a view, procedure, function or trigger would surely break")
	flags.BoolVar(&f.failOnConflict, "fail-on-conflict", false, "with --base, exit 5 if both sides changed the same thing")
	flags.BoolVar(&f.request.CheckData, "check-data", false, "count the rows of a live target that each step would lose, change or fail on")
	flags.BoolVar(&f.request.ShowValues, "show-values", false, "with --check-data, show a few of the harmed values")
	flags.BoolVar(&f.request.AllowIfSafe, "allow-if-safe", false, "make live each held step that harms no row; a live target's rows are checked for that")
	flags.StringVar(&f.format, "format", formatText, "print the result as `FORMAT`: text, or github for a Markdown summary and annotations")
	flags.BoolVar(&f.allowIncomplete, "allow-incomplete", false, "do not fire the --fail-on flags for what could not be read")
	c.addJSONFlag(cmd)
	if f.request.Offline {
		// diff takes them only to say that they need compare.
		for _, name := range []string{"check-data", "show-values"} {
			_ = flags.MarkHidden(name)
		}
	} else {
		addConnectionFlags(flags, &f.workspace)
		addSideIdentityFlags(flags, "source", &f.request.Source.Identity)
		addSideIdentityFlags(flags, "target", &f.request.Target.Identity)
	}

	// These fail only for a flag that does not exist.
	_ = cmd.MarkFlagDirname("out")
	for name, values := range map[string][]string{
		"fail-on": schemadiff.Hazards(), "target-kind": schemadiff.TargetKinds(), "destructive": {destructiveCommented, destructiveRunnable}, "format": {formatText, formatGitHub},
	} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
}

// applyDefaults fills in from sqlparity.yaml each flag that was not given.
func (f *compareFlags) applyDefaults(flags *pflag.FlagSet, defaults config.Schema) {
	f.request.ApplyDefaults(defaults, func(name string) bool { return flags.Changed(strings.ReplaceAll(name, "_", "-")) })
	unlessGiven(flags, "fail-on-diff", &f.failOnDiff, defaults.FailOnDiff)
	unlessGiven(flags, "fail-on-broken", &f.failOnBroken, defaults.FailOnBroken)
	// The file also serves runs with no base, as when a conflict is settled.
	unlessGiven(flags, "fail-on-conflict", &f.failOnConflict, defaults.FailOnConflict && f.request.Base.Path != "")
	unlessGiven(flags, "allow-incomplete", &f.allowIncomplete, defaults.AllowIncomplete)
}

func unlessGiven[T any](flags *pflag.FlagSet, name string, into *T, value T) {
	if !flags.Changed(name) {
		*into = value
	}
}

func checkDestructive(mode string) error {
	if mode != destructiveCommented && mode != destructiveRunnable {
		return fault.New(fault.Usage, "--destructive does not take that value; use commented or runnable")
	}
	return nil
}
