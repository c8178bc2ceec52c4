package cli

import (
	"context"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/option"
)

type dataDiffFlags struct {
	rowFlags
	request sqlparity.DataRequest
	opener  opener
}

func newDataDiff(c *console) *cobra.Command {
	var f dataDiffFlags
	cmd := &cobra.Command{
		Use:   "data-diff SOURCE_DB TARGET_DB",
		Short: "Compare the rows of every table of two databases",
		Long: `Compare every table of two databases, or folders of data files, without changing either.

Tables and columns pair by name, in any style. Rows pair by the key under models in
sqlparity.yaml, else by the primary key, else by one found in the rows. A table that fails is reported,
the rest go on, and the exit code is not 0. In a pattern, * is any text and ? any one character.

` + databaseHelp + `
  a folder, in which sales/orders.parquet or sales.orders.csv is the table sales.orders,
    as is a Delta table or a folder of parts at sales/orders`,
		Example: `  # Did every row arrive?
  sqlparity data-diff sql.example.com/Sales fabric://Prod/Sales --fail-on-diff --html proof.html

  # An export against the database that it came from
  sqlparity data-diff postgres://reader@pg/shop exports --ignore-column '_loaded_*'

  # Two schemas of one database
  sqlparity data-diff shop.duckdb shop.duckdb --schema dev --map-schema dev=prod`,
		Args: sourceAndTarget,
	}
	f.register(cmd.Flags())
	c.addJSONFlag(cmd)
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		f.sides[0].Database, f.sides[1].Database = args[0], args[1]
		return f.run(ctx, c, cmd.Flags())
	})
	return cmd
}

func (f *dataDiffFlags) register(flags *pflag.FlagSet) {
	flags.SortFlags = false
	selection := &f.request.Selection
	flags.StringArrayVar(&selection.Schemas, "schema", nil, "compare only the schemas that match `PATTERN` (repeatable)")
	flags.StringArrayVar(&selection.ExcludeSchemas, "exclude-schema", nil, "leave out the schemas that match `PATTERN` (repeatable)")
	flags.StringArrayVar(&selection.Tables, "table", nil, "compare only the tables that match `[SCHEMA.]PATTERN` (repeatable)")
	flags.StringArrayVar(&selection.ExcludeTables, "exclude-table", nil, "leave out the tables that match `[SCHEMA.]PATTERN` (repeatable)")
	flags.StringArrayVar(&selection.IgnoreColumns, "ignore-column", nil, "leave out the columns that match `[TABLE.]PATTERN`, but for keys (repeatable)")
	flags.StringArrayVar(&selection.MapSchemas, "map-schema", nil, "pair a source schema with a target schema, as `A=B` (repeatable)")
	flags.BoolVar(&selection.Views, "views", false, "compare the rows of views too")
	flags.StringVar(&f.options.Where, "where", "", "compare only the rows that meet this SQL `CONDITION`, in the tables that have its columns")
	flags.StringVar(&f.request.ExportPath, "export", "", "write each table's differing rows to a CSV file in `DIR`; or give DIR/*.parquet, or FILE.xlsx")
	flags.StringVar(&f.request.JUnitPath, "junit", "", "write a JUnit test for each table, to `FILE`")
	flags.StringVar(&f.request.ConfigPath, "write-config", "", "write the pairs, keys and rules of this run to `FILE`, as a sqlparity.yaml to review")
	flags.IntVar(&f.request.Jobs, "jobs", 4, "compare `N` tables at a time")
	flags.StringVar(&f.request.MarkdownPath, "markdown", "", "write the result as Markdown, to `FILE`")
	flags.StringVar(&f.request.HTMLPath, "html", "", "write the result as one self-contained web page, to `FILE`")
	f.opener.register(flags, "the result as a web page")
	f.rowFlags.register(flags, "X")
}

func (f *dataDiffFlags) run(ctx context.Context, c *console, flags *pflag.FlagSet) error {
	if f.workspace.Namer = dataDiffName; f.ofProject() {
		f.workspace.Namer = projectName
	}
	w, err := f.open(c, flags)
	if err != nil {
		return err
	}
	defer w.Close()
	request := f.request
	request.Source, request.Target, request.Options = f.sides[0], f.sides[1], f.options
	request.Repair.Path, request.Repair.RunHeld = f.repairPath, f.destructive == destructiveRunnable
	if err := f.opener.place(&request.HTMLPath); err != nil {
		return err
	}
	result, err := withProgress(c.stderr, func(step func(string)) (*sqlparity.DataResult, error) {
		request.Options.Progress = step
		return w.DataDiff(ctx, request)
	})
	if err != nil {
		return err
	}
	f.gate(c, result.WithinMaxDiff(), result.Complete())
	// These go to stderr, since stdout may go to a file.
	warnings := result.Warnings()
	switch compared, failed := result.Tables(); {
	// A project may have no model that changed.
	case compared == 0 && (failed > 0 || !f.ofProject()):
		warnings = append(warnings, "no table was compared")
		c.gate(true, exitError)
	case failed > 0 && !f.allowIncomplete:
		warnings = append(warnings, english.Plural(failed, "table", "")+" could not be compared; add --allow-incomplete to accept that")
		c.gate(true, exitError)
	}
	defer f.opener.showFile(c, request.HTMLPath)
	defer c.warn(warnings)
	return c.print(result, c.rendering())
}

// dataDiffName says where to find the options that concern one table, which this command lacks.
func dataDiffName(o option.Option) string {
	switch o {
	case option.Key:
		return "an entry under models in sqlparity.yaml"
	case option.MapColumn:
		return "sqlparity.yaml's map_columns"
	case option.Columns, option.Explain, option.Query, option.DB:
		return "table-diff's " + flagName(o)
	default:
		return flagName(o)
	}
}
