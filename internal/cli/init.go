package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sqlparity/sqlparity"
	"github.com/sqlparity/sqlparity/internal/fault"
	"github.com/sqlparity/sqlparity/internal/report"
)

func newInit(c *console) *cobra.Command {
	var printSchema bool
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a first sqlparity.yaml for a repository",
		Long: `init looks for SQL projects, migrations, dbt and SQLMesh projects and database files,
and writes a commented sqlparity.yaml with commands to try. It overwrites nothing.`,
		Example: `  sqlparity init
  sqlparity init --json-schema > sqlparity.schema.json`,
		Args:              arguments(0, 1, "at most one argument, DIR"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	}
	cmd.Flags().BoolVar(&printSchema, "json-schema", false, "print the JSON Schema of sqlparity.yaml for editors, and write no file")
	cmd.RunE = c.action(func(ctx context.Context, args []string) error {
		switch {
		case printSchema:
			_, err := fmt.Fprint(c.stdout, sqlparity.ConfigSchema())
			return err
		case c.configPath != "":
			return fault.New(fault.Usage, "init reads no settings, and always writes sqlparity.yaml; leave out --config, and name the folder")
		}
		written, err := sqlparity.Init(ctx, append(args, ".")[0])
		if err != nil {
			return err
		}
		text := "Wrote " + report.Printable(written.Path) + ".\n"
		if written.Found == nil {
			text += "No SQL, project or database file was found, so it has only examples.\n"
		}
		_, err = fmt.Fprint(c.stdout, text, listed("Found:", written.Found), listed("In that folder, try:", written.Commands))
		return err
	})
	return cmd
}

func listed(heading string, lines []string) string {
	if lines == nil {
		return ""
	}
	return "\n" + heading + "\n  " + strings.Join(lines, "\n  ") + "\n"
}
