package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/rows"
)

type tableDiffFlags struct {
	rowFlags
	request sqlparity.TableRequest
	// on may be given more than once.
	on      []string
	explain bool
	opener  opener
}

func newTableDiff(c *console) *cobra.Command {
	var f tableDiffFlags
	cmd := &cobra.Command{
		Use:   "table-diff SOURCE TARGET",
		Short: "Compare the rows of two tables or data files",
		Long: `Compare the columns and rows of two tables, exactly and without changing either.

Each side is a CSV, TSV, Parquet, JSON Lines or Excel file; a Delta table; a folder
or a quoted pattern, whose files are read as one table; or a table or view in
a DB given with --db or named in sqlparity.yaml. Rows pair by the key in --on, else
by the model's key, the primary key, or one found in the rows. With none, whole rows are compared.

` + databaseHelp,
		Example: `  # Two files in any two formats, as a CI check that saves every differing row
  sqlparity table-diff before.csv after.parquet --on order_id --fail-on-diff --export differences.csv

  # What the last commit to a Delta table changed
  sqlparity table-diff Tables/orders Tables/orders --source-as-of -1 --on order_id

  # A table that was moved from PostgreSQL to Fabric
  sqlparity table-diff orders dbo.Orders --source-db postgres://reader@pg/shop --target-db fabric://Prod/Sales`,
		Args: func(cmd *cobra.Command, args []string) error { return sourceAndTarget(cmd, f.withQueries(args)) },
	}
	f.register(cmd.Flags())
	c.addJSONFlag(cmd)
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		return f.run(ctx, c, cmd.Flags(), f.withQueries(args))
	})
	return cmd
}

// withQueries lets the name of a side that a query stands for be left out.
func (f *tableDiffFlags) withQueries(args []string) []string {
	source, target := f.sides[0].Query != "", f.sides[1].Query != ""
	switch {
	case source && target && len(args) == 0:
		return []string{"", ""}
	case source && !target && len(args) == 1:
		return []string{"", args[0]}
	case target && !source && len(args) == 1:
		return []string{args[0], ""}
	}
	return args
}

func (f *tableDiffFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	request, options := &f.request, &f.options
	flags.StringArrayVar(&f.on, "on", nil, "the `KEY` that pairs rows: id, a,b or 's.a = t.b AND s.c = t.d'")
	f.perSide(flags)("db", "the `DB` that holds the tables", func(s *sqlparity.TableSide) *string { return &s.Database })
	flags.StringVar(&request.Model, "model", "", "compare this `MODEL`, taking SOURCE and TARGET as environments")
	addStateFlag(flags, &f.workspace)
	flags.StringVar(&options.Where, "where", "", "compare only the rows of each side that meet this SQL `CONDITION`")
	for i, role := range rows.Roles {
		side := &f.sides[i]
		flags.StringVar(&side.Where, role+"-where", "", "a `CONDITION` in place of --where, for the "+role+" only")
		flags.StringVar(&side.Query, role+"-query", "", "a `SELECT` in place of the "+role+" table, whose name can then be left out")
	}
	flags.StringArrayVar(&options.Columns, "columns", nil, "compare only the key and these comma-separated `NAMES`")
	flags.StringArrayVar(&options.IgnoreColumns, "ignore-column", nil, "leave out the column `NAME` (repeatable)")
	flags.StringArrayVar(&options.MapColumns, "map-column", nil, "pair a source column with a target column, as `A=B` (repeatable)")
	flags.StringVar(&request.ExportPath, "export", "", "write every differing row to a .csv, .tsv, .parquet, .jsonl or .xlsx `FILE`")
	flags.StringVar(&request.HTMLPath, "html", "", "write the result as one self-contained web page, to `FILE`")
	f.opener.register(flags, "the result as a web page")
	flags.BoolVar(&f.explain, "explain", false, "print the SQL of the comparison, and run none of it")
	f.rowFlags.register(flags, "[COLUMN=]X")
}

func (f *tableDiffFlags) run(ctx context.Context, c *console, flags *pflag.FlagSet, args []string) error {
	w, err := f.open(c, flags)
	if err != nil {
		return err
	}
	defer w.Close()
	request := f.request
	request.Source, request.Target, request.Options = f.sides[0], f.sides[1], f.options
	request.Repair.Path, request.Repair.RunHeld = f.repairPath, f.destructive == destructiveRunnable
	request.Source.Name, request.Target.Name, request.Options.On = args[0], args[1], strings.Join(f.on, ",")
	if err := f.opener.place(&request.HTMLPath); err != nil {
		return err
	}
	if f.explain {
		return f.printSQL(ctx, c, w, request)
	}
	result, err := withProgress(c.stderr, func(step func(string)) (*sqlparity.TableResult, error) {
		request.Options.Progress = step
		return w.TableDiff(ctx, request)
	})
	if err != nil {
		return err
	}
	f.gate(c, result.WithinMaxDiff(), result.Complete())
	defer f.opener.showFile(c, request.HTMLPath)
	defer c.warn(result.Warnings())
	return c.print(result, c.rendering())
}

func (f *tableDiffFlags) printSQL(ctx context.Context, c *console, w *sqlparity.Workspace, request sqlparity.TableRequest) error {
	if f.gated() || request.ExportPath+request.HTMLPath+request.Repair.Path != "" {
		return fault.New(fault.Usage, "--explain compares nothing; leave out --fail-on-diff, --export, --repair and --html")
	}
	explanation, err := w.Explain(ctx, request)
	if err != nil {
		return err
	}
	defer c.warn(explanation.Warnings())
	return c.print(explanation, c.rendering())
}
